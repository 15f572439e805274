/* Records the locks of each file, and splits and joins their ranges. */
#include "sim/posix/file/lock_table.h"

#include "sim/os/sched/wait.h"
#include "sim/posix/base/state.h"
#include "support/base/alloc.h"

struct locked_file *lock_table_find(const struct kernel *kernel, dev_t device, ino_t inode)
{
    ARRAY_FOR_EACH (locked, &posix_kernel(kernel)->locked_files)
        if ((*locked)->device == device && (*locked)->inode == inode)
            return *locked;
    return NULL;
}

void lock_table_on_copy(struct kernel *kernel, const struct stat *original, const struct stat *copy)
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

struct locked_file *lock_table_find_or_add(struct kernel *kernel, dev_t device, ino_t inode)
{
    struct locked_file *locked = lock_table_find(kernel, device, inode);
    if (!locked) {
        locked = NEW(struct locked_file);
        *locked = (struct locked_file){ .device = device, .inode = inode, .holder = -1 };
        *ARRAY_PUSH(&posix_kernel(kernel)->locked_files) = locked;
    }
    return locked;
}

void lock_table_free_if_unused(struct kernel *kernel, struct locked_file *locked)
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

const struct lock *lock_table_find_conflict(const struct locked_file *locked, const struct lock *wanted)
{
    ARRAY_FOR_EACH (lock, &locked->locks)
        if (lock->owner != wanted->owner && overlap(lock, wanted) && (lock->type == F_WRLCK || wanted->type == F_WRLCK))
            return lock;
    return NULL;
}

struct flock lock_as_flock(short type, uint64_t start, uint64_t end)
{
    off_t length = end == TO_THE_END ? 0 : (off_t)(end - start);
    return (struct flock){ .l_type = type, .l_start = (off_t)start, .l_len = length };
}

int lock_table_set_on_host(const struct locked_file *locked, short type, uint64_t start, uint64_t end)
{
    struct flock lock = lock_as_flock(type, start, end);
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
            lock_table_set_on_host(locked, F_UNLCK, range.start, next.start);
        range.start = next.end;
    }
}

void lock_table_record(struct locked_file *locked, struct lock wanted)
{
    __typeof__(locked->locks) old = locked->locks;
    struct lock joined = wanted;
    locked->locks = (__typeof__(old)){ 0 };

    /*
     * An old lock is kept if the new one does not touch it, joined to the new one if their types agree, and otherwise
     * cut down to its parts below and above the new one.
     */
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

void lock_table_drop(struct kernel *kernel, dev_t device, ino_t inode, const void *owner)
{
    struct locked_file *locked = lock_table_find(kernel, device, inode);
    if (!locked)
        return;
    lock_table_record(locked, (struct lock){ .owner = owner, .type = F_UNLCK, .end = TO_THE_END });
    lock_table_record(locked, (struct lock){ .owner = owner, .type = F_UNLCK, .end = TO_THE_END, .is_flock = true });
    lock_table_free_if_unused(kernel, locked);
}
