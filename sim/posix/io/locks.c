/*
 * To the host all guests are one process, whose record locks never conflict. So we keep the locks ourselves, and hold
 * their union on the host, through a description of our own, to keep other programs out.
 */
#include "sim/posix/io/locks.h"

#include <sys/file.h>

#include "sim/os/abi/marshal.h"
#include "sim/os/base/messages.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/base/state.h"
#include "sim/posix/path/layered.h"
#include "support/base/alloc.h"

#define HOST_LOCK_INPUT "a lock that a host program holds"
#define TO_THE_END ((uint64_t)INT64_MAX + 1)

enum {
    NO_PROCESS = -1,
    MAX_DEADLOCK_LENGTH = 10, /* As in Linux. */
};

/* A 64-bit host's headers do not tell these two sets of commands apart. */
enum {
    GUEST_F_GETLK = 5,
    GUEST_F_SETLK = 6,
    GUEST_F_SETLKW = 7,
    GUEST_F_GETLK64 = 12,
    GUEST_F_SETLK64 = 13,
    GUEST_F_SETLKW64 = 14,
};

struct lock {
    const void *owner;
    pid_t process_id; /* NO_PROCESS if the owner is an open file. */
    short type;
    bool is_flock; /* These and record locks ignore each other. */
    uint64_t start, end;
};

/* It exists while it has locks. */
struct locked_file {
    dev_t device;
    ino_t inode;
    int holder; /* The host descriptor for record locks, or -1 before the first. */
    ARRAY(struct lock) locks;
    struct wait_queue changes; /* A waiter for a record lock has the owner that is in its way in call.progress. */
};

/* clang-format off */
static const struct guest_field flock_fields[] = {
    FIELD(struct flock, l_type,   AT(0, 2)),
    FIELD(struct flock, l_whence, AT(2, 2)),
    FIELD(struct flock, l_start,  WORD(1)),
    FIELD(struct flock, l_len,    WORD(2)),
    FIELD(struct flock, l_pid,    {12, 4}, {24, 4}, {12, 4}, {24, 4}),
};
const struct guest_struct flock_layout = {
    "asm/fcntl.h", { EVERYWHERE("struct flock") }, { BY_WORD_SIZE(16, 32) }, ROWS(flock_fields),
};

static const struct guest_field flock64_fields[] = {
    FIELD(struct flock, l_type,   AT(0, 2)),
    FIELD(struct flock, l_whence, AT(2, 2)),
    FIELD(struct flock, l_start,  AT(8, 8)),
    FIELD(struct flock, l_len,    AT(16, 8)),
    FIELD(struct flock, l_pid,    AT(24, 4)),
};
const struct guest_struct flock64_layout = {
    "asm/fcntl.h", { EVERYWHERE("struct flock64") }, { EVERYWHERE(32) }, ROWS(flock64_fields),
};

static const struct lock_command {
    int guest;
    int action; /* F_GETLK, F_SETLK or F_SETLKW. */
    bool is_of_description;
    const struct guest_struct *layout;
} commands[] = {
    { GUEST_F_GETLK,    F_GETLK,  false, &flock_layout },
    { GUEST_F_SETLK,    F_SETLK,  false, &flock_layout },
    { GUEST_F_SETLKW,   F_SETLKW, false, &flock_layout },
    { GUEST_F_GETLK64,  F_GETLK,  false, &flock64_layout },
    { GUEST_F_SETLK64,  F_SETLK,  false, &flock64_layout },
    { GUEST_F_SETLKW64, F_SETLKW, false, &flock64_layout },
    { F_OFD_GETLK,      F_GETLK,  true,  &flock64_layout },
    { F_OFD_SETLK,      F_SETLK,  true,  &flock64_layout },
    { F_OFD_SETLKW,     F_SETLKW, true,  &flock64_layout },
};
/* clang-format on */

static struct locked_file *find(const struct file *file)
{
    ARRAY_FOR_EACH (locked, &posix_kernel(file->kernel)->locked_files)
        if (file_is_same_on_host(file, (*locked)->device, (*locked)->inode))
            return *locked;
    return NULL;
}

void locks_note_copy(struct kernel *kernel, const struct stat *original, const struct stat *copy)
{
    ARRAY_FOR_EACH (locked, &posix_kernel(kernel)->locked_files) {
        if ((*locked)->device != original->st_dev || (*locked)->inode != original->st_ino)
            continue;
        if ((*locked)->holder >= 0)
            close((*locked)->holder);
        (*locked)->holder = -1;
        (*locked)->device = copy->st_dev;
        (*locked)->inode = copy->st_ino;
    }
}

static struct locked_file *find_or_add(const struct file *file)
{
    struct locked_file *locked = find(file);
    if (!locked) {
        locked = NEW(struct locked_file);
        *locked = (struct locked_file){ .device = file->host_device, .inode = file->host_inode, .holder = -1 };
        *ARRAY_PUSH(&posix_kernel(file->kernel)->locked_files) = locked;
    }
    return locked;
}

static void free_if_unused(struct kernel *kernel, struct locked_file *locked)
{
    if (locked->locks.count > 0)
        return;
    if (locked->holder >= 0)
        close(locked->holder);
    ARRAY_REMOVE_POINTER(&posix_kernel(kernel)->locked_files, locked);
    ARRAY_FREE(&locked->locks);
    free(locked);
}

static bool overlap(const struct lock *a, const struct lock *b)
{
    return a->is_flock == b->is_flock && a->start < b->end && b->start < a->end;
}

static const struct lock *find_conflict(const struct locked_file *locked, const struct lock *wanted)
{
    ARRAY_FOR_EACH (lock, &locked->locks)
        if (lock->owner != wanted->owner && overlap(lock, wanted) && (lock->type == F_WRLCK || wanted->type == F_WRLCK))
            return lock;
    return NULL;
}

static struct flock host_form(short type, uint64_t start, uint64_t end)
{
    off_t length = end == TO_THE_END ? 0 : (off_t)(end - start);
    return (struct flock){ .l_type = type, .l_start = (off_t)start, .l_len = length };
}

static int set_on_host(const struct locked_file *locked, short type, uint64_t start, uint64_t end)
{
    struct flock lock = host_form(type, start, end);
    return (int)host_result(fcntl(locked->holder, F_OFD_SETLK, &lock));
}

/* Gives the host back those parts of the range that no guest holds. */
static void release_on_host(const struct locked_file *locked, struct lock range)
{
    while (range.start < range.end) {
        struct lock next = { .start = range.end, .end = range.end };
        ARRAY_FOR_EACH (lock, &locked->locks)
            if (overlap(lock, &range) && lock->start < next.start)
                next = *lock;
        if (next.start > range.start)
            set_on_host(locked, F_UNLCK, range.start, next.start);
        range.start = next.end;
    }
}

/* Replaces what the owner has in the range, and joins it to neighbours of the same type. */
static void record(struct locked_file *locked, struct lock wanted)
{
    __typeof__(locked->locks) old = locked->locks;
    struct lock joined = wanted;
    locked->locks = (__typeof__(old)){ 0 };

    ARRAY_FOR_EACH (lock, &old) {
        struct lock below = *lock, above = *lock;
        below.end = wanted.start;
        above.start = wanted.end;
        if (lock->owner != wanted.owner || lock->is_flock != wanted.is_flock || lock->end < wanted.start ||
            lock->start > wanted.end) {
            *ARRAY_PUSH(&locked->locks) = *lock;
        } else if (lock->type == wanted.type) {
            joined.start = MIN(joined.start, lock->start);
            joined.end = MAX(joined.end, lock->end);
        } else {
            if (below.start < below.end)
                *ARRAY_PUSH(&locked->locks) = below;
            if (above.start < above.end)
                *ARRAY_PUSH(&locked->locks) = above;
        }
    }
    if (wanted.type != F_UNLCK)
        *ARRAY_PUSH(&locked->locks) = joined;
    else if (!wanted.is_flock && locked->holder >= 0)
        release_on_host(locked, wanted);
    ARRAY_FREE(&old);
    wait_queue_wake(&locked->changes);
}

void locks_drop(const struct file *file, const void *owner)
{
    struct locked_file *locked = find(file);
    if (!locked)
        return;
    record(locked, (struct lock){ .owner = owner, .type = F_UNLCK, .end = TO_THE_END });
    record(locked, (struct lock){ .owner = owner, .type = F_UNLCK, .end = TO_THE_END, .is_flock = true });
    free_if_unused(file->kernel, locked);
}

/* Whose record lock a thread of this owner waits for, or null. */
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

static int wait_for_guest(struct thread *thread, struct locked_file *locked, const struct lock *wanted,
                          const void *blocker)
{
    if (wanted->process_id != NO_PROCESS) {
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
 * One description must be able to hold both types of lock, whatever access the guests asked for. Sharing the file's own
 * is the last resort, because that keeps its flock alive after the guest has closed it.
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

static int acquire_on_host(struct locked_file *locked, const struct file *file, const struct lock *wanted)
{
    if (wanted->is_flock)
        return (int)host_result(flock(file->host_fd, LOCK_NB | (wanted->type == F_WRLCK ? LOCK_EX : LOCK_SH)));
    if (locked->holder < 0)
        locked->holder = open_holder(file);
    int error = set_on_host(locked, wanted->type, wanted->start, wanted->end);
    return error == 0 || error == -EAGAIN ? error : -ENOLCK;
}

static int set_lock(struct thread *thread, const struct file *file, const struct lock *wanted, bool waits)
{
    struct locked_file *locked = find_or_add(file);
    const struct lock *conflict = wanted->type == F_UNLCK ? NULL : find_conflict(locked, wanted);
    if (conflict)
        return waits ? wait_for_guest(thread, locked, wanted, conflict->owner) : -EAGAIN;

    int error = wanted->type == F_UNLCK ? 0 : acquire_on_host(locked, file, wanted);
    if (error == 0)
        record(locked, *wanted);
    free_if_unused(file->kernel, locked);
    if (error != -EAGAIN)
        return error;

    kernel_add_outside_input(kernel_of(thread), HOST_LOCK_INPUT);
    wait_on_host_weakly(thread, -1, 0);
    return waits ? wait_park(thread, TIME_NEVER, WAIT_RESTARTS) : error;
}

/* Describes a lock that is in the way, or sets the answer's type to F_UNLCK. */
static void get_lock(const struct file *file, const struct lock *wanted, struct flock *answer)
{
    const struct locked_file *locked = find(file);
    const struct lock *conflict = locked ? find_conflict(locked, wanted) : NULL;
    if (conflict) {
        *answer = host_form(conflict->type, conflict->start, conflict->end);
        answer->l_pid = conflict->process_id;
        return;
    }

    struct flock host = host_form(wanted->type, wanted->start, wanted->end);
    answer->l_type = F_UNLCK;
    if (fcntl(locked && locked->holder >= 0 ? locked->holder : file->host_fd, F_OFD_GETLK, &host) == 0 &&
        host.l_type != F_UNLCK) {
        kernel_add_outside_input(file->kernel, HOST_LOCK_INPUT);
        *answer = host;
    }
}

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

static int perform(struct thread *thread, struct file *file, const struct lock_command *command, uint64_t address)
{
    struct flock given = { 0 };
    if (guest_read_struct(thread, address, command->layout, &given) < 0)
        return -EFAULT;
    bool is_lock = given.l_type == F_RDLCK || given.l_type == F_WRLCK;
    if ((!is_lock && (given.l_type != F_UNLCK || command->action == F_GETLK)) ||
        (command->is_of_description && given.l_pid != 0))
        return -EINVAL;

    struct lock wanted = { .owner = descriptors_of(thread->process), .process_id = thread->process->id };
    if (command->is_of_description)
        wanted = (struct lock){ .owner = file, .process_id = NO_PROCESS };
    wanted.type = given.l_type;
    int error = find_range(file, &given, &wanted);
    if (error < 0)
        return error;

    if (command->action == F_GETLK) {
        get_lock(file, &wanted, &given);
        return guest_write_struct(thread, address, command->layout, &given);
    }
    if (is_lock && (file->flags & O_ACCMODE) == (given.l_type == F_RDLCK ? O_WRONLY : O_RDONLY))
        return -EBADF;
    return set_lock(thread, file, &wanted, command->action == F_SETLKW);
}

int locks_control(struct thread *thread, struct file *file, int command, uint64_t address)
{
    if (file->flags & O_PATH)
        return -EBADF;
    for (size_t i = 0; i < COUNT(commands) && file_host_fd(file) >= 0; i++)
        if (commands[i].guest == command)
            return perform(thread, file, &commands[i], address);
    return -EINVAL;
}

static bool holds_flock(const struct file *file, short type)
{
    const struct locked_file *locked = find(file);
    for (size_t i = 0; locked && i < locked->locks.count; i++) {
        const struct lock *lock = &locked->locks.items[i];
        if (lock->owner == file && lock->is_flock && lock->type == type)
            return true;
    }
    return false;
}

int locks_whole_file(struct thread *thread, struct file *file, int operation)
{
    if ((operation & LOCK_EX) && file->kernel->options->is_isolated)
        layered_prepare_file(file, LAYER_ATTRIBUTES); /* A lock on the real file would stop a sweep's other points. */
    int action = operation & ~LOCK_NB;
    if ((action != LOCK_SH && action != LOCK_EX && action != LOCK_UN) || file_host_fd(file) < 0)
        return -EINVAL;
    short type = action == LOCK_EX ? F_WRLCK : F_RDLCK;
    struct lock lock = {
        .owner = file, .process_id = NO_PROCESS, .type = F_UNLCK, .is_flock = true, .end = TO_THE_END
    };

    /* As in Linux, a lock that changes its type is given up first. */
    if (action == LOCK_UN || holds_flock(file, type == F_WRLCK ? F_RDLCK : F_WRLCK)) {
        flock(file->host_fd, LOCK_UN);
        set_lock(thread, file, &lock, false);
    }
    lock.type = type;
    return action == LOCK_UN ? 0 : set_lock(thread, file, &lock, !(operation & LOCK_NB));
}
