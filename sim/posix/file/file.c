/* The life of an open file, and the checks that come before its kind's operations. */
#include "sim/posix/file/file.h"

#include <sys/inotify.h>

#include "sim/os/memory/code_names.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/base/state.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/file/lock_table.h"
#include "sim/posix/signal/send.h"
#include "support/base/alloc.h"

struct file *file_create(struct kernel *kernel, const struct file_operations *operations, size_t size, int flags)
{
    struct file *file = alloc_zeroed(1, size);
    file->operations = operations;
    file->kernel = kernel;
    file->references = 1;
    file->flags = flags & ~(O_CREAT | O_EXCL | O_NOCTTY | O_TRUNC | O_CLOEXEC);
    file->host_fd = -1;

    file->next = posix_kernel(kernel)->open_files;
    file->link = &posix_kernel(kernel)->open_files;
    if (file->next)
        file->next->link = &file->next;
    posix_kernel(kernel)->open_files = file;
    return file;
}

struct file *file_create_anonymous(struct kernel *kernel, const struct file_operations *operations, size_t size,
                                   int flags)
{
    struct file *file = file_create(kernel, operations, size, flags);
    file->inode = inodes_add(kernel);
    return file;
}

struct file *file_retain(struct file *file)
{
    file->references++;
    return file;
}

static void drop_watchers(struct file *file)
{
    while (file->watchers.first) {
        struct file_watcher *watcher = CONTAINER_OF(list_take_first(&file->watchers), struct file_watcher, link);
        watcher->on_close(watcher);
    }
}

void file_release(struct file *file)
{
    if (!file || --file->references > 0)
        return;
    drop_watchers(file);
    file_report_use(file, (file->flags & O_ACCMODE) == O_RDONLY ? IN_CLOSE_NOWRITE : IN_CLOSE_WRITE);
    lock_table_drop(file->kernel, file->host_device, file->host_inode, file);
    wait_queue_wake(&file->changes);
    if (file->operations->close)
        file->operations->close(file);
    if (file->host_fd >= 0 && !file->borrows_host_fd)
        close(file->host_fd);
    *file->link = file->next;
    if (file->next)
        file->next->link = file->link;
    listing_clear(&file->listing);
    code_names_close(file->names);
    free(file->owner);
    free(file->path);
    free(file);
}

int file_stat_anonymous(struct file *file, struct stat *status)
{
    inode_describe(file->kernel, file->inode, S_IRUSR | S_IWUSR, status);
    return 0;
}

int file_stat_pipe(struct file *file, struct stat *status)
{
    inode_describe(file->kernel, file->inode, S_IFIFO | S_IRUSR | S_IWUSR, status);
    return 0;
}

int64_t file_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset)
{
    if (offset != FILE_POSITION && !file->operations->seek)
        return -ESPIPE;
    if ((file->flags & O_ACCMODE) == O_WRONLY)
        return -EBADF;

    int64_t result = file->operations->read ? file->operations->read(thread, file, bytes, size, offset) : -EINVAL;
    if (result > 0)
        file_report_use(file, IN_ACCESS);
    return result;
}

int64_t file_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset)
{
    if (offset != FILE_POSITION && !file->operations->seek)
        return -ESPIPE;
    if ((file->flags & O_ACCMODE) == O_RDONLY)
        return -EBADF;

    int64_t result = file->operations->write ? file->operations->write(thread, file, bytes, size, offset) : -EINVAL;
    if (result > 0)
        file_report_use(file, IN_MODIFY);
    if (result > 0 && file->names)
        code_names_write(file->names, bytes, result);
    if (result == -EPIPE)
        signal_send(thread, SIGPIPE);
    return result;
}

int64_t file_seek(struct file *file, int64_t offset, int whence)
{
    return file->operations->seek ? file->operations->seek(file, offset, whence) : -ESPIPE;
}

int64_t file_seek_listing(struct file *file, int64_t offset, int whence)
{
    return listing_seek(&file->listing, offset, whence);
}

int file_fill_listing(struct thread *thread, struct file *file)
{
    if (!file->operations->list)
        return -ENOTDIR;

    int error = file->listing.is_filled ? 0 : file->operations->list(thread, file);
    file->listing.is_filled = error == 0;
    return error;
}

mode_t file_type(struct file *file)
{
    struct stat status = { 0 };
    file->operations->stat(file, &status);
    return status.st_mode & S_IFMT;
}

int file_set_flags(struct file *file, int flags)
{
    flags = (file->flags & ~FILE_CHANGEABLE_FLAGS) | (flags & FILE_CHANGEABLE_FLAGS);
    int host_flags = (flags & FILE_CHANGEABLE_FLAGS) | (file->never_blocks ? O_NONBLOCK : 0);
    if (file_host_fd(file) >= 0 && fcntl(file->host_fd, F_SETFL, host_flags) != 0)
        return -errno;
    file->flags = flags;
    return 0;
}

/* POLLRDNORM and POLLWRNORM are other names for the two main events. */
static unsigned main_events(unsigned events)
{
    return (events & FILE_ALL_EVENTS) | (events & POLLRDNORM ? POLLIN : 0) | (events & POLLWRNORM ? POLLOUT : 0);
}

unsigned file_poll(struct thread *thread, struct file *file, unsigned wanted)
{
    const struct file_operations *operations = file->operations;
    unsigned events = operations->poll ? operations->poll(thread, file, main_events(wanted)) : POLLIN | POLLOUT;
    file->was_full |= (main_events(wanted) & POLLOUT) && !(events & POLLOUT);
    events |= (events & POLLIN ? POLLRDNORM : 0) | (events & POLLOUT ? POLLWRNORM : 0);
    return events & (wanted | POLLHUP | POLLERR);
}

void file_watch(struct thread *thread, struct file *file, unsigned wanted)
{
    wait_on(thread, &file->changes);
    if (file->operations->watch)
        file->operations->watch(thread, file, main_events(wanted));
}

int file_wait(struct thread *thread, struct file *file, unsigned event)
{
    uint64_t timeout = event == POLLIN ? file->receive_timeout : file->send_timeout;
    uint64_t deadline = timeout ? wait_deadline(thread, timeout) : TIME_NEVER;
    if ((file->flags & O_NONBLOCK) || wait_is_over(thread, deadline))
        return -EAGAIN;
    file_watch(thread, file, event);
    /* As on Linux, a call on a socket that has a timeout is not restarted after a signal's handler. */
    return wait_park(thread, deadline, timeout ? WAIT_INTERRUPTS : WAIT_RESTARTS);
}

static void tell_watchers(struct file *file, unsigned events, bool is_change)
{
    events |= (events & POLLIN ? POLLRDNORM : 0) | (events & POLLOUT ? POLLWRNORM : 0);
    for (struct list_link *link = file->watchers.first; link; link = link->next) {
        struct file_watcher *watcher = CONTAINER_OF(link, struct file_watcher, link);
        if (watcher->on_events && (is_change || !watcher->wants_only_changes))
            watcher->on_events(watcher, events);
    }
}

void file_notify_watchers(struct file *file, unsigned events)
{
    tell_watchers(file, events, false);
}

void file_notify(struct file *file, unsigned events)
{
    if (!file)
        return;
    wait_queue_wake(&file->changes);
    tell_watchers(file, events, true);
}

struct file_watcher *file_find_watcher(const struct file *file, void (*on_close)(struct file_watcher *watcher))
{
    for (struct list_link *link = file->watchers.first; link; link = link->next)
        if (CONTAINER_OF(link, struct file_watcher, link)->on_close == on_close)
            return CONTAINER_OF(link, struct file_watcher, link);
    return NULL;
}

void file_report_use(struct file *file, uint32_t event)
{
    if (posix_kernel(file->kernel)->on_file_use)
        posix_kernel(file->kernel)->on_file_use(file, event);
}

int file_share(struct file *file)
{
    int error = file->operations->share ? file->operations->share(file) : 0;
    if (error < 0)
        return error;
    /*
     * O_NONBLOCK is common to all who hold the description, so the host program must get only what the guest has set.
     */
    if (file->never_blocks) {
        file->never_blocks = false;
        file_set_flags(file, file->flags);
    }
    return file->host_fd >= 0 ? file->host_fd : -EOPNOTSUPP;
}

const char *path_of_open_file(const struct file *file, char *buffer)
{
    snprintf(buffer, PATH_OF_OPEN_FILE_SIZE, "/proc/self/fd/%d", file_host_fd(file));
    if (!file->path || access(buffer, F_OK) == 0)
        return buffer;

    /* In a chroot with no /proc, the guest's name for the file is the host's too. */
    struct stat status;
    return stat(file->path, &status) == 0 && file_is_same_on_host(file, status.st_dev, status.st_ino) ? file->path
                                                                                                      : buffer;
}

const char *file_name(const struct file *file)
{
    return file->path ? basename(file->path) : "[unnamed]";
}
