/* Takes locks among the guests and on the host, waits for them, and finds deadlocks. */
#include "sim/posix/fs/locks.h"

#include <sys/file.h>

#include "sim/os/base/messages.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/base/state.h"
#include "sim/posix/file/lock_table.h"
#include "sim/posix/path/layered.h"

#define HOST_LOCK_INPUT "a lock that a host program holds"

enum {
    NO_PROCESS = -1,
    MAX_DEADLOCK_LENGTH = 10, /* The longest chain of waiters that is searched for a cycle. */
};

/* The owner whose record lock a thread of `owner` waits for, or null. It reads what wait_for_guest has stored. */
static const void *awaited_owner(const struct kernel *kernel, const void *owner)
{
    ARRAY_FOR_EACH (locked, &posix_kernel(kernel)->locked_files) {
        for (struct list_link *link = (*locked)->changes.waiters.first; link; link = link->next) {
            const struct thread *waiter = CONTAINER_OF(link, struct wait_entry, link)->thread;
            if (descriptors_of(waiter->process) == owner && waiter->call.progress)
                return (const void *)(uintptr_t)waiter->call.progress;
        }
    }
    return NULL;
}

/*
 * Parks until the file's locks change, or gives -EDEADLK. `blocker` owns the lock that is in the way.
 *
 * As on Linux, only a process's record locks are checked for deadlock. The other kinds belong to an open file, which
 * any thread or process may release, so a chain of waiters proves nothing.
 */
static int wait_for_guest(struct thread *thread, struct locked_file *locked, const struct lock *wanted,
                          const void *blocker)
{
    if (wanted->process_id != NO_PROCESS) {
        /* call.progress outlasts parking, so it keeps the blocker's address for awaited_owner to find. */
        thread->call.progress = (uintptr_t)blocker;
        for (unsigned i = 0; i < MAX_DEADLOCK_LENGTH && blocker; i++) {
            blocker = awaited_owner(kernel_of(thread), blocker);
            if (blocker == wanted->owner)
                return -EDEADLK;
        }
    }
    wait_on(thread, &locked->changes);
    return wait_park(thread, TIME_NEVER, WAIT_RESTARTS);
}

/*
 * Opens the host descriptor that will hold all guests' record locks on the file. It must take both read and write
 * locks, whatever access this guest asked for, so O_RDWR is tried first. The last resort is to duplicate the guest's
 * descriptor, which has a drawback: the duplicate keeps that file's flock alive after the guest has closed it.
 */
static int open_holder(const struct file *file)
{
    char buffer[PATH_OF_OPEN_FILE_SIZE];
    const char *name = path_of_open_file(file, buffer);
    const int flags = O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    int holder = open(name, O_RDWR | flags);
    if (holder < 0)
        holder = open(name, (file->flags & O_ACCMODE) | flags);
    return holder >= 0 ? holder : fcntl(file->host_fd, F_DUPFD_CLOEXEC, 0);
}

/* Takes the lock on the host, without waiting. No guest is in the way, so -EAGAIN means that a host program is. */
static int acquire_on_host(struct locked_file *locked, const struct file *file, const struct lock *wanted)
{
    if (wanted->is_flock)
        return (int)host_result(flock(file->host_fd, LOCK_NB | (wanted->type == F_WRLCK ? LOCK_EX : LOCK_SH)));
    if (locked->holder < 0)
        locked->holder = open_holder(file);
    int error = lock_table_set_on_host(locked, wanted->type, wanted->start, wanted->end);
    return error == 0 || error == -EAGAIN ? error : -ENOLCK;
}

static int set_lock(struct thread *thread, const struct file *file, const struct lock *wanted, bool waits)
{
    struct locked_file *locked = lock_table_find_or_add(file->kernel, file->host_device, file->host_inode);
    const struct lock *conflict = wanted->type == F_UNLCK ? NULL : lock_table_find_conflict(locked, wanted);
    if (conflict)
        return waits ? wait_for_guest(thread, locked, wanted, conflict->owner) : -EAGAIN;

    int error = wanted->type == F_UNLCK ? 0 : acquire_on_host(locked, file, wanted);
    if (error == 0)
        lock_table_record(locked, *wanted);
    lock_table_free_if_unused(file->kernel, locked);
    if (error != -EAGAIN)
        return error;

    /*
     * A host program holds the lock. Its release cannot be polled, so wait on no descriptor, which wakes at intervals.
     */
    kernel_add_outside_input(kernel_of(thread), HOST_LOCK_INPUT);
    wait_on_host_weakly(thread, -1, 0);
    return waits ? wait_park(thread, TIME_NEVER, WAIT_RESTARTS) : error;
}

/* Describes a lock that is in the way, or sets the answer's type to F_UNLCK. */
static void get_lock(const struct file *file, const struct lock *wanted, struct flock *answer)
{
    const struct locked_file *locked = lock_table_find(file->kernel, file->host_device, file->host_inode);
    const struct lock *conflict = locked ? lock_table_find_conflict(locked, wanted) : NULL;
    if (conflict) {
        *answer = lock_as_flock(conflict->type, conflict->start, conflict->end);
        answer->l_pid = conflict->process_id;
        return;
    }

    struct flock host = lock_as_flock(wanted->type, wanted->start, wanted->end);
    answer->l_type = F_UNLCK;
    if (fcntl(locked && locked->holder >= 0 ? locked->holder : file->host_fd, F_OFD_GETLK, &host) == 0 &&
        host.l_type != F_UNLCK) {
        kernel_add_outside_input(file->kernel, HOST_LOCK_INPUT);
        *answer = host;
    }
}

/* Sets the lock's start and end. An l_len of 0 reaches to the file's end, and a negative one reaches backwards. */
static int find_range(struct file *file, const struct flock *given, struct lock *lock)
{
    struct stat status = { 0 };
    int64_t start = 0, last;
    if (given->l_whence == SEEK_CUR)
        start = MAX(lseek(file->host_fd, 0, SEEK_CUR), 0);
    else if (given->l_whence == SEEK_END && fstat(file->host_fd, &status) == 0)
        start = status.st_size;
    else if (given->l_whence != SEEK_SET)
        return -EINVAL;

    if (__builtin_add_overflow(start, given->l_start, &start) ||
        (given->l_len > 0 && __builtin_add_overflow(start, given->l_len - 1, &last)))
        return -EOVERFLOW;
    if (start < 0 || start + MIN(given->l_len, 0) < 0)
        return -EINVAL;
    lock->start = start + MIN(given->l_len, 0);
    lock->end = given->l_len == 0 ? TO_THE_END : (uint64_t)start + MAX(given->l_len, 0);
    return 0;
}

int locks_control(struct thread *thread, struct file *file, int action, bool is_of_description, struct flock *given)
{
    bool is_lock = given->l_type == F_RDLCK || given->l_type == F_WRLCK;
    if ((!is_lock && (given->l_type != F_UNLCK || action == F_GETLK)) || (is_of_description && given->l_pid != 0))
        return -EINVAL;

    struct lock wanted = { .owner = descriptors_of(thread->process), .process_id = thread->process->id };
    if (is_of_description)
        wanted = (struct lock){ .owner = file, .process_id = NO_PROCESS };
    wanted.type = given->l_type;
    int error = find_range(file, given, &wanted);
    if (error < 0)
        return error;

    if (action == F_GETLK) {
        get_lock(file, &wanted, given);
        return 0;
    }
    if (is_lock && (file->flags & O_ACCMODE) == (given->l_type == F_RDLCK ? O_WRONLY : O_RDONLY))
        return -EBADF;
    return set_lock(thread, file, &wanted, action == F_SETLKW);
}

static bool holds_flock(const struct file *file, short type)
{
    const struct locked_file *locked = lock_table_find(file->kernel, file->host_device, file->host_inode);
    for (size_t i = 0; locked && i < locked->locks.count; i++) {
        const struct lock *lock = &locked->locks.items[i];
        if (lock->owner == file && lock->is_flock && lock->type == type)
            return true;
    }
    return false;
}

int locks_whole_file(struct thread *thread, struct file *file, int operation)
{
    /*
     * An exclusive lock on the real file would stop a sweep's other points, so the file is first copied to the layer.
     * LAYER_ATTRIBUTES asks for a copy with its contents. Shared locks stop no other point, and an exclusive record
     * lock needs a file that is open for writing, which has been copied already. If the copy is refused, as for
     * another user's file, the real file is locked.
     */
    if ((operation & LOCK_EX) && file->kernel->options->is_isolated)
        layered_prepare_file(file, LAYER_ATTRIBUTES);

    int action = operation & ~LOCK_NB;
    if ((action != LOCK_SH && action != LOCK_EX && action != LOCK_UN) || file_host_fd(file) < 0)
        return -EINVAL;
    short type = action == LOCK_EX ? F_WRLCK : F_RDLCK;
    struct lock lock = {
        .owner = file, .process_id = NO_PROCESS, .type = F_UNLCK, .is_flock = true, .end = TO_THE_END
    };

    /* A lock that changes its type is given up first. */
    if (action == LOCK_UN || holds_flock(file, type == F_WRLCK ? F_RDLCK : F_WRLCK)) {
        flock(file->host_fd, LOCK_UN);
        set_lock(thread, file, &lock, false);
    }
    lock.type = type;
    return action == LOCK_UN ? 0 : set_lock(thread, file, &lock, !(operation & LOCK_NB));
}
