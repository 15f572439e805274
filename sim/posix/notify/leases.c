/* Grants and breaks leases. Those who wait for one wait on its file's `changes`. */
#include "sim/posix/notify/leases.h"

#include "sim/os/sched/wait.h"
#include "sim/os/time/clock.h"
#include "sim/os/time/timer.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/notify/owner.h"
#include "support/base/alloc.h"

struct lease {
    struct file *file;
    int number;  /* The descriptor that its signal names. */
    int type;    /* F_RDLCK or F_WRLCK. */
    int allowed; /* The type that it must become. It differs only while the lease is being broken. */
    struct timer deadline;
    struct file_watcher watcher; /* It only waits for the file to close. */
    struct list_link link;
};

static struct lease *lease_at(struct list_link *link)
{
    return link ? CONTAINER_OF(link, struct lease, link) : NULL;
}

static void change_type(struct lease *lease, int type)
{
    struct file *file = lease->file;

    if (lease->type == lease->allowed || type == F_UNLCK)
        lease->allowed = type;
    lease->type = type;
    if (type == lease->allowed)
        timer_stop(file->kernel, &lease->deadline);
    wait_queue_wake(&file->changes);
    if (type != F_UNLCK)
        return;

    owner_clear(file);
    owner_set_signal(file, 0);
    list_remove(&lease->watcher.link);
    list_remove(&lease->link);
    free(lease);
}

static void on_close(struct file_watcher *watcher)
{
    change_type(CONTAINER_OF(watcher, struct lease, watcher), F_UNLCK);
}

static struct lease *lease_of(const struct file *file)
{
    struct file_watcher *watcher = file_find_watcher(file, on_close);

    return watcher ? CONTAINER_OF(watcher, struct lease, watcher) : NULL;
}

/* A lease for reading allows no writer. One for writing allows no other open file at all. */
static bool is_contested(const struct file *file, int type)
{
    for (const struct file *other = posix_kernel(file->kernel)->open_files; other; other = other->next) {
        if (!file_is_same_on_host(other, file->host_device, file->host_inode) || (other->flags & O_PATH))
            continue;
        if (type == F_WRLCK ? other != file : (other->flags & O_ACCMODE) != O_RDONLY)
            return true;

        /* A call that is breaking a lease counts as having opened the file. */
        const struct lease *lease = lease_of(other);
        bool is_awaited = lease && lease->type != lease->allowed && (other != file || file->changes.waiters.first);
        if (is_awaited && (type == F_WRLCK || lease->allowed == F_UNLCK))
            return true;
    }
    return false;
}

int leases_set(struct thread *thread, int number, struct file *file, int type)
{
    struct lease *lease = lease_of(file);
    struct stat status;
    if ((type != F_RDLCK && type != F_WRLCK && type != F_UNLCK) || file_host_fd(file) < 0 ||
        file->operations->stat(file, &status) < 0 || !S_ISREG(status.st_mode))
        return -EINVAL;
    if (status.st_uid != credentials_of(thread)->user.file_system && !thread_is_capable(thread, CAP_LEASE))
        return -EACCES;
    if (type == F_UNLCK ? !lease : is_contested(file, type))
        return -EAGAIN;

    if (!lease) {
        lease = NEW(struct lease);
        *lease = (struct lease){ .file = file, .type = type, .allowed = type, .watcher.on_close = on_close };
        list_append(&file->watchers, &lease->watcher.link);
        list_append(&posix_kernel(file->kernel)->leases, &lease->link);
    }
    lease->number = number;
    owner_set_default(thread, file);
    change_type(lease, type);
    return 0;
}

int leases_get(const struct file *file)
{
    const struct lease *lease = lease_of(file);

    return lease ? lease->allowed : F_UNLCK;
}

static void on_deadline(struct kernel *kernel, struct timer *timer)
{
    (void)kernel;
    struct lease *lease = CONTAINER_OF(timer, struct lease, deadline);

    change_type(lease, lease->allowed);
}

static void start_break(struct lease *lease, int allowed)
{
    struct kernel *kernel = lease->file->kernel;
    if (lease->allowed == allowed || lease->allowed == F_UNLCK)
        return;

    lease->allowed = allowed;
    timer_start(kernel, &lease->deadline, clock_uptime(kernel) + (uint64_t)LEASE_BREAK_SECONDS * NANOSECONDS_PER_SECOND,
                on_deadline);
    owner_notify(lease->file, lease->number, POLL_MSG);
}

int leases_break(struct thread *thread, const struct path *path, int flags)
{
    struct lease *lease = lease_at(posix_kernel(kernel_of(thread))->leases.first);
    bool writes = (flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC), must_wait = false;
    struct stat status;
    if (!lease || (flags & (O_PATH | O_DIRECTORY)) || (flags & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL) ||
        fstatat(path->file ? file_host_fd(path->file) : AT_FDCWD, path->host, &status,
                AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW) != 0)
        return 0;
    /* A call that is to be refused disturbs nobody. */
    if (!path->file && faccessat(AT_FDCWD, path->host, writes ? W_OK : R_OK, AT_EACCESS) != 0)
        return 0;

    for (; lease; lease = lease_at(lease->link.next)) {
        if (file_is_same_on_host(lease->file, status.st_dev, status.st_ino) && (writes || lease->type == F_WRLCK)) {
            start_break(lease, writes ? F_UNLCK : F_RDLCK);
            wait_on(thread, &lease->file->changes);
            must_wait = true;
        }
    }
    if (!must_wait)
        return 0;
    return flags & O_NONBLOCK ? -EAGAIN : wait_park(thread, TIME_NEVER, WAIT_RESTARTS);
}
