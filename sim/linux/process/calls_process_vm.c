/* System calls that copy from and to another process's memory, or advise on it. */
#include <sys/mman.h>

#include "sim/linux/memory/calls_advice.h"
#include "sim/linux/process/pidfd.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/ids.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/file/transfer.h"

/* A place in an array of struct iovec. The array is in the caller's memory, and its buffers are in `memory`. */
struct cursor {
    struct guest_memory *memory;
    uint64_t array, parts_left;
    uint64_t address, size; /* What is left of the present buffer. */
};

/* Gives the size of all the buffers, up to IO_MAX_TRANSFER. */
static int64_t measure(const struct thread *thread, const struct cursor *cursor)
{
    uint64_t word = word_size_of(thread), total = 0, size;

    if (cursor->parts_left > IOV_MAX)
        return -EINVAL;
    for (uint64_t i = 0; i < cursor->parts_left; i++) {
        if (guest_read_word(thread, cursor->array + (2 * i + 1) * word, &size) < 0)
            return -EFAULT;
        if (sign_extend(size, 8 * word) < 0)
            return -EINVAL;
        total = MIN(total + size, IO_MAX_TRANSFER);
    }
    return (int64_t)total;
}

/* Moves on to a buffer that has bytes left. False if there is none. */
static bool find_bytes(const struct thread *thread, struct cursor *cursor)
{
    uint64_t word = word_size_of(thread);

    for (; cursor->size == 0 && cursor->parts_left > 0; cursor->parts_left--, cursor->array += 2 * word) {
        guest_read_word(thread, cursor->array, &cursor->address);
        guest_read_word(thread, cursor->array + word, &cursor->size);
    }
    return cursor->size > 0;
}

static void advance(struct cursor *cursor, uint64_t size)
{
    cursor->address += size;
    cursor->size -= size;
}

/* It stops at the first byte that cannot be reached. */
static int64_t copy(const struct thread *thread, struct cursor *from, struct cursor *to)
{
    int64_t done = 0;

    while (done < IO_MAX_TRANSFER && find_bytes(thread, from) && find_bytes(thread, to)) {
        uint64_t size = MIN(MIN(from->size, to->size), (uint64_t)(IO_MAX_TRANSFER - done));
        size = memory_span(from->memory, from->address, size, MEMORY_READ);
        size = memory_span(to->memory, to->address, size, MEMORY_WRITE);
        if (size == 0)
            return done > 0 ? done : -EFAULT;

        /* In one space, finding the target for the first time can move the source, and the other way round. */
        memory_host(to->memory, to->address, size, MEMORY_WRITE);
        const void *source = memory_host(from->memory, from->address, size, MEMORY_READ);
        memmove(memory_host(to->memory, to->address, size, MEMORY_WRITE), source, size);
        advance(from, size);
        advance(to, size);
        done += (int64_t)size;
    }
    return done;
}

/* The last argument, implied by the row, says whether the other process is written. */
static int64_t sys_process_vm(struct thread *thread, const struct argument *arg)
{
    struct cursor local = { memory_of(thread), .array = arg[1].raw, .parts_left = arg[2].raw };
    struct cursor remote = { .array = arg[3].raw, .parts_left = arg[4].raw };

    int64_t size = arg[5].raw ? -EINVAL : measure(thread, &local);
    if (size > 0)
        size = measure(thread, &remote);
    if (size <= 0)
        return size;

    const struct process *process = arg[0].value ? kernel_find_process(thread, arg[0].value) : NULL;
    if (!process || process->has_ended)
        return -ESRCH;
    if (!credentials_may_inspect(thread, process) || family_of(process)->host_id)
        return -EPERM;
    remote.memory = process->space->memory;
    return arg[6].value ? copy(thread, &local, &remote) : copy(thread, &remote, &local);
}

/* It stops at the first range that fails, and gives the size of those before it. */
static int64_t advise(const struct thread *thread, struct thread *target, struct cursor *ranges, int64_t advice)
{
    int64_t done = 0;

    while (done < IO_MAX_TRANSFER && find_bytes(thread, ranges)) {
        uint64_t size = MIN(ranges->size, (uint64_t)(IO_MAX_TRANSFER - done));
        int error = advise_range(target, ranges->address, size, advice);
        if (error < 0)
            return done > 0 ? done : error;
        advance(ranges, size);
        done += (int64_t)size;
    }
    return done;
}

static int64_t sys_process_madvise(struct thread *thread, const struct argument *arg)
{
    struct cursor ranges = { .array = arg[1].raw, .parts_left = arg[2].raw };
    int64_t advice = arg[3].value, size = arg[4].raw ? -EINVAL : measure(thread, &ranges);
    if (size < 0)
        return size;
    if (pidfd_process_id(arg[0].file) < 0)
        return -EBADF;

    const struct process *process = pidfd_process(arg[0].file);
    if (!process || process->has_ended || process->threads.count == 0)
        return -ESRCH;
    if (advice != MADV_COLD && advice != MADV_PAGEOUT && advice != MADV_WILLNEED)
        return -EINVAL;
    if (!credentials_may_inspect(thread, process))
        return -EACCES;
    if (family_of(process)->host_id ||
        (process->space != thread->process->space && !thread_is_capable(thread, CAP_SYS_NICE)))
        return -EPERM;
    return advise(thread, process->threads.items[0], &ranges, advice);
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(process_vm_readv,  sys_process_vm, INT(pid), POINTER(local_iov), SIZE(liovcnt), POINTER(remote_iov),
                                               SIZE(riovcnt), SIZE(flags), IMPLIED(writes, false)),
    SYSCALL(process_vm_writev, sys_process_vm, INT(pid), POINTER(local_iov), SIZE(liovcnt), POINTER(remote_iov),
                                               SIZE(riovcnt), SIZE(flags), IMPLIED(writes, true)),
    SYSCALL(process_madvise,   sys_process_madvise, FD(pidfd), POINTER(iovec), SIZE(vlen), INT(advice), HEX(flags)),
};
/* clang-format on */

const struct syscall_table process_vm_calls = { ROWS(rows) };
