#include "sim/sweep/shared_stdin.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/host/stop_request.h"
#include "sim/layer/reads.h"
#include "support/base/alloc.h"

static char *name_of(const struct feed *feed)
{
    return feed->fd < 0 ? alloc_string("/dev/null") : alloc_printf("/proc/self/fd/%d", feed->fd);
}

static void describe(struct feed *feed)
{
    struct stat status = { 0 };
    char *name = name_of(feed);

    stat(name, &status);
    free(feed->description);
    if (status.st_size <= feed->start)
        feed->description = alloc_string(feed->is_pending ? FEED_UNREAD : FEED_EMPTY);
    else
        feed->description = alloc_printf("standard input has %jd bytes and the CRC %08lx, and starts at %jd\n",
                                         (intmax_t)status.st_size, checksum_of_file(name), (intmax_t)feed->start);
    free(name);
}

void feed_init(struct feed *feed)
{
    struct stat status = { 0 };

    fstat(STDIN_FILENO, &status);
    *feed = (struct feed){ .fd = -1, .is_pending = S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) };
    if (S_ISREG(status.st_mode)) {
        feed->fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
        feed->start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    }
    describe(feed);
}

void feed_free(struct feed *feed)
{
    if (feed->fd >= 0)
        close(feed->fd);
    free(feed->description);
}

static bool copy_input(int to_fd)
{
    char bytes[1 << 16];

    for (ssize_t count; (count = read(STDIN_FILENO, bytes, sizeof bytes)) != 0;)
        if (count < 0 ? !stop_request_allows_retry() : write(to_fd, bytes, count) != count)
            return false;
    return true;
}

bool feed_fill(struct feed *feed, struct error *err)
{
    if (!feed->is_pending)
        return true;
    feed->is_pending = false;
    feed->fd = memfd_create("standard input", MFD_CLOEXEC);
    if (feed->fd < 0 || !copy_input(feed->fd))
        return error_set(err, "cannot keep standard input for the points: %s; give it as a file", strerror(errno));
    describe(feed);
    return true;
}

static int open_probe(void)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;

    bool is_written = write(ends[1], "\n", 1) == 1;
    close(ends[1]);
    if (!is_written)
        close(ends[0]);
    return is_written ? ends[0] : -1;
}

int feed_open(const struct feed *feed)
{
    if (feed->is_pending)
        return open_probe();

    char *name = name_of(feed);
    int fd = open(name, O_RDONLY | O_CLOEXEC);
    if (fd >= 0)
        lseek(fd, feed->start, SEEK_SET);
    free(name);
    return fd;
}

bool feed_probe_was_read(int probe)
{
    int left = 0;
    return ioctl(probe, FIONREAD, &left) != 0 || left == 0;
}
