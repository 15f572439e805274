/* Reopens, copies and describes the standard input that the points of a sweep share. */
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

/* Opening this path gives a descriptor with a file offset of its own, which `dup` would not. */
static char *path_of(const struct shared_stdin *input)
{
    return input->fd < 0 ? alloc_string("/dev/null") : alloc_printf("/proc/self/fd/%d", input->fd);
}

static void update_description(struct shared_stdin *input)
{
    struct stat status = { 0 };
    char *name = path_of(input);

    stat(name, &status);
    free(input->description);
    if (status.st_size <= input->start)
        input->description = alloc_string(input->is_unread_pipe ? STDIN_UNREAD : STDIN_EMPTY);
    else
        input->description = alloc_printf("standard input has %jd bytes and the CRC %08lx, and starts at %jd\n",
                                          (intmax_t)status.st_size, checksum_of_file(name), (intmax_t)input->start);
    free(name);
}

void shared_stdin_init(struct shared_stdin *input)
{
    struct stat status = { 0 };

    fstat(STDIN_FILENO, &status);
    *input = (struct shared_stdin){ .fd = -1, .is_unread_pipe = S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) };
    if (S_ISREG(status.st_mode)) {
        input->fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
        input->start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    }
    update_description(input);
}

void shared_stdin_free(struct shared_stdin *input)
{
    if (input->fd >= 0)
        close(input->fd);
    free(input->description);
}

static bool copy_input(int to_fd)
{
    char bytes[1 << 16];

    for (;;) {
        ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
        if (count == 0)
            return true;
        if (count < 0 && !stop_request_allows_retry())
            return false;
        if (count > 0 && write(to_fd, bytes, count) != count)
            return false;
    }
}

bool shared_stdin_drain(struct shared_stdin *input, struct error *err)
{
    if (!input->is_unread_pipe)
        return true;
    input->is_unread_pipe = false;
    input->fd = memfd_create("standard input", MFD_CLOEXEC);
    if (input->fd < 0 || !copy_input(input->fd))
        return error_set(err, "cannot keep standard input for the points: %s; give it as a file", strerror(errno));
    update_description(input);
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

int shared_stdin_open(const struct shared_stdin *input)
{
    if (input->is_unread_pipe)
        return open_probe();

    char *name = path_of(input);
    int fd = open(name, O_RDONLY | O_CLOEXEC);
    if (fd >= 0)
        lseek(fd, input->start, SEEK_SET);
    free(name);
    return fd;
}

bool shared_stdin_probe_was_read(int probe)
{
    int left = 0;
    return ioctl(probe, FIONREAD, &left) != 0 || left == 0;
}
