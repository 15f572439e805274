/*
 * A FIFO's bytes go through the host's FIFO, so that a host program can join in at any time. Between guests that is
 * still repeatable: one host thread makes every transfer, and it is we who wake the other end.
 */
#include "sim/posix/io/fifo.h"

#include "sim/os/base/messages.h"
#include "sim/os/sched/host_sync.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/base/state.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/io/host_file.h"
#include "sim/posix/io/repeatable_stream.h"
#include "sim/posix/io/stream.h"
#include "sim/posix/tty/terminal.h"
#include "support/base/alloc.h"

#define HOST_PROGRAM_INPUT "a FIFO that a host program opened"

/* What the guests' ends of one FIFO have in common. */
struct fifo {
    struct list ends;
    int64_t unread; /* Bytes that guests have written, less those they have read. Below 0, a host program wrote some. */
};

struct fifo_end {
    struct file file;
    struct fifo *fifo;
    struct list_link link;
    bool has_met_guest; /* A guest has had the opposite end open. */
    bool awaits_reader; /* It is a writer that is still being opened, and its host descriptor has O_PATH. */
};

static struct fifo_end *end_of(struct file *file)
{
    return (struct fifo_end *)file;
}

static int access_of(const struct file *file)
{
    return file->flags & O_ACCMODE;
}

static void notify_ends(const struct fifo *fifo, unsigned events)
{
    for (struct list_link *link = fifo->ends.first; link; link = link->next)
        file_notify(&CONTAINER_OF(link, struct fifo_end, link)->file, events);
}

static int64_t fifo_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    struct fifo *fifo = end_of(file)->fifo;
    int64_t count = stream_read(thread, file, bytes, size, offset);
    if (count <= 0)
        return count;
    fifo->unread -= count;
    if (fifo->unread < 0)
        kernel_add_outside_input(file->kernel, HOST_PROGRAM_INPUT);
    notify_ends(fifo, POLLOUT);
    return count;
}

static int64_t fifo_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset)
{
    int64_t count = stream_write(thread, file, bytes, size, offset);
    if (count > 0) {
        end_of(file)->fifo->unread += count;
        notify_ends(end_of(file)->fifo, POLLIN);
    }
    return count;
}

static void fifo_watch(struct thread *thread, struct file *file, unsigned wanted)
{
    wait_on_host_weakly(thread, file->host_fd, (short)wanted);
}

static void leave_fifo(struct file *file)
{
    struct fifo *fifo = end_of(file)->fifo;
    list_remove(&end_of(file)->link);
    notify_ends(fifo, POLLHUP | POLLERR);
    if (!fifo->ends.first)
        free(fifo);
}

static const struct file_operations fifo_operations = {
    .read = fifo_read,
    .write = fifo_write,
    .stat = host_file_stat,
    .ioctl = terminal_ioctl,
    .poll = stream_poll,
    .watch = fifo_watch,
    .close = leave_fifo,
    .is_host_file = true,
};

/*
 * Opens the real writing end for a writer that was waiting. The host refuses, with ENXIO, until there is a reader. By
 * then the FIFO's name may have gone, so it is opened through the O_PATH descriptor.
 */
static int open_waiting_writer(struct fifo_end *end)
{
    char name[PATH_OF_OPEN_FILE_SIZE];
    int host_fd = open(path_of_open_file(&end->file, name), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (host_fd < 0)
        return errno == ENXIO ? -EAGAIN : -errno;
    close(end->file.host_fd);
    end->file.host_fd = host_fd;
    end->awaits_reader = false;
    return 0;
}

/*
 * Links a new end to the guests' other ends of its FIFO. The opens that were waiting for it succeed now, whatever
 * happens before their threads next run.
 */
static void join_fifo(struct fifo_end *end)
{
    struct file *file = &end->file;
    /* An end that both reads and writes is its own opposite end. */
    end->has_met_guest = access_of(file) == O_RDWR;
    for (struct file *other = posix_kernel(file->kernel)->open_files; other; other = other->next) {
        if (other == file || other->operations != &fifo_operations ||
            !file_is_same_on_host(other, file->host_device, file->host_inode))
            continue;
        end->fifo = end_of(other)->fifo;
        if (access_of(other) == access_of(file))
            continue;
        end->has_met_guest = end_of(other)->has_met_guest = true;
        if (end_of(other)->awaits_reader)
            open_waiting_writer(end_of(other));
    }
    if (!end->fifo)
        end->fifo = NEW(struct fifo);
    list_append(&end->fifo->ends, &end->link);
    wait_queue_wake(&posix_kernel(file->kernel)->fifo_openings);
}

static int open_end(struct kernel *kernel, const struct path *path, int flags, struct file **file)
{
    int host_fd = open(path->host, (flags & (O_ACCMODE | O_DIRECTORY)) | O_NONBLOCK | O_CLOEXEC | O_NOFOLLOW);
    bool awaits_reader = host_fd < 0 && errno == ENXIO && !(flags & O_NONBLOCK);
    if (awaits_reader)
        host_fd = open(path->host, O_PATH | O_CLOEXEC | O_NOFOLLOW);
    if (host_fd < 0)
        return -errno;

    struct stat status;
    *file = file_create(kernel, &fifo_operations, sizeof(struct fifo_end), flags);
    host_file_attach(*file, host_fd, &status);
    (*file)->inode = inodes_find(kernel, &status);
    (*file)->never_blocks = true;
    (*file)->path = alloc_string(path->guest);
    end_of(*file)->awaits_reader = awaits_reader;
    join_fifo(end_of(*file));
    return 0;
}

/*
 * Whether a host program has opened the FIFO for writing. poll shows one that has written or has left, but not one that
 * is silent. A read would: it gives EAGAIN with a writer, and 0 with none. tee answers as a read does, but takes
 * nothing.
 */
static bool has_met_host_writer(struct thread *thread, struct file *reader)
{
    int scratch[2];
    if (stream_poll(thread, reader, POLLIN))
        return true;
    if (pipe2(scratch, O_CLOEXEC) != 0)
        return false;

    bool is_at_end = tee(reader->host_fd, scratch[1], 1, SPLICE_F_NONBLOCK) == 0;
    close(scratch[0]);
    close(scratch[1]);
    return !is_at_end;
}

/* -EAGAIN while open must wait. */
static int look_for_other_end(struct thread *thread, struct file *file)
{
    if (end_of(file)->awaits_reader)
        return open_waiting_writer(end_of(file));

    bool must_wait = access_of(file) == O_RDONLY && !(file->flags & O_NONBLOCK) && !end_of(file)->has_met_guest;
    return must_wait && !has_met_host_writer(thread, file) ? -EAGAIN : 0;
}

/*
 * The other end has turned out to be a host program's. That is an outside input, unless the whole run has stood still
 * for the program, so that no guest can tell how long it took. In a repeatable run the file then becomes a repeatable
 * stream, as the standard streams are.
 */
static void meet_host_program(struct thread *thread, struct file *file)
{
    struct kernel *kernel = file->kernel;
    if (thread->call.is_retry || (file->flags & O_NONBLOCK) || !host_sync_is_all_that_is_left(kernel))
        kernel_add_outside_input(kernel, HOST_PROGRAM_INPUT);
    if (kernel->repeatable) {
        leave_fifo(file);
        file->operations = &repeatable_stream_operations;
        file->never_blocks = false;
        fcntl(file->host_fd, F_SETFL, 0);
    }
}

/*
 * Whether a successful open with these flags proves that the FIFO has another end. Only a reader with O_NONBLOCK can
 * open one that has none.
 */
static bool needs_other_end(int flags)
{
    return (flags & O_ACCMODE) != O_RDONLY || !(flags & O_NONBLOCK);
}

/*
 * Waits or parks until the FIFO has another end. On an error it releases the file, and on parking the thread keeps it.
 */
static int await_other_end(struct thread *thread, struct file *file)
{
    int result = look_for_other_end(thread, file);
    while (result == -EAGAIN && host_sync_is_all_that_is_left(kernel_of(thread)) && host_sync_pause())
        result = look_for_other_end(thread, file);

    if (result == -EAGAIN) {
        wait_on(thread, &posix_kernel(kernel_of(thread))->fifo_openings);
        wait_on_host_weakly(thread, -1, 0); /* A host program's open cannot be polled, so look at intervals. */
        result = wait_park(thread, TIME_NEVER, WAIT_RESTARTS);
    }
    posix_thread(thread)->opening_fifo = result == -EPARKED ? file : NULL;
    if (result == 0 && needs_other_end(file->flags) && !end_of(file)->has_met_guest)
        meet_host_program(thread, file);
    else if (result != 0 && result != -EPARKED)
        file_release(file);
    return result;
}

int fifo_open(struct thread *thread, const struct path *path, int flags, struct file **file)
{
    int error = open_end(kernel_of(thread), path, flags, file);
    return error < 0 ? error : await_other_end(thread, *file);
}

int fifo_resume_open(struct thread *thread, struct file **file)
{
    *file = posix_thread(thread)->opening_fifo;
    return await_other_end(thread, *file);
}
