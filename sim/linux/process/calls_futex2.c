/* futex_waitv, and the calls that have since been split from futex. Linux has only their 32-bit size. */
#include <linux/futex.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/process/futex.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/sched/wait.h"

static bool are_valid_flags(uint32_t flags)
{
    return (flags & ~FUTEX_PRIVATE_FLAG) == FUTEX_32;
}

/* `arg` points to a timeout, which is a time or null, and then its clock. Leaves the deadline in thread->call. */
static int set_deadline(struct thread *thread, const struct argument *arg)
{
    struct clock clock = { .kind = arg[1].value == CLOCK_REALTIME ? CLOCK_OF_DATE : CLOCK_OF_UPTIME };
    uint64_t time = TIME_NEVER;

    if (arg[0].data && ((arg[1].value != CLOCK_REALTIME && arg[1].value != CLOCK_MONOTONIC) ||
                        timespec_to_nanoseconds(arg[0].data, &time) < 0))
        return -EINVAL;
    wait_deadline(thread, clock_time_until(kernel_of(thread), clock, time));
    return 0;
}

/* Reads an array of struct futex_waitv. */
static int read_entries(const struct thread *thread, const struct argument *array, size_t count,
                        struct futex_waitv *entries)
{
    if (!array->value)
        return -EINVAL;
    for (size_t i = 0; i < count; i++) {
        if (guest_read_struct(thread, array->value + i * sizeof *entries, array->layout, &entries[i]) < 0)
            return -EFAULT;
        if (!are_valid_flags(entries[i].flags) || entries[i].__reserved || entries[i].val > UINT32_MAX)
            return -EINVAL;
    }
    return 0;
}

static int find_futexes(const struct thread *thread, const struct futex_waitv *entries, size_t count,
                        struct futex *futexes)
{
    int error = 0;
    for (size_t i = 0; i < count && error == 0; i++)
        error = futex_find(thread, entries[i].uaddr, entries[i].flags & FUTEX_PRIVATE_FLAG, &futexes[i]);
    return error;
}

/* Gives the index of the last futex that has been woken, and until then parks the thread. */
static int64_t go_on_waiting(struct thread *thread)
{
    int64_t result = -ETIMEDOUT;

    for (size_t i = 0; i < linux_thread(thread)->futex_vector.count; i++)
        if (!linux_thread(thread)->futex_vector.items[i].link.list)
            result = (int64_t)i;
    if (result < 0 && !wait_is_over(thread, thread->call.deadline))
        result = wait_park(thread, thread->call.deadline, WAIT_RESTARTS);
    if (result != -EPARKED)
        futex_stop_waiting(thread);
    return result;
}

static int64_t wait_for_any(struct thread *thread, const struct futex_waitv *entries, size_t count, uint32_t bitset)
{
    struct futex futexes[FUTEX_WAITV_MAX];
    int error = find_futexes(thread, entries, count, futexes);

    for (size_t i = 0; i < count && error == 0; i++)
        error = futex_expect(thread, &futexes[i], entries[i].val);
    if (error < 0)
        return error;

    for (size_t i = 0; i < count; i++)
        *ARRAY_PUSH(&linux_thread(thread)->futex_vector) =
            (struct futex_waiter){ .thread = thread, .futex = futexes[i], .bitset = bitset };
    /* The waiters are linked only now, because adding one may move the others. */
    ARRAY_FOR_EACH (waiter, &linux_thread(thread)->futex_vector)
        list_append(futex_bucket(thread, &waiter->futex), &waiter->link);
    return go_on_waiting(thread);
}

static int64_t sys_futex_waitv(struct thread *thread, const struct argument *arg)
{
    struct futex_waitv entries[FUTEX_WAITV_MAX];
    size_t count = (uint32_t)arg[1].value;

    if (thread->call.is_retry)
        return go_on_waiting(thread);
    if (arg[2].value != 0 || count < 1 || count > COUNT(entries) || set_deadline(thread, &arg[3]) < 0)
        return -EINVAL;

    int error = read_entries(thread, &arg[0], count, entries);
    return error < 0 ? error : wait_for_any(thread, entries, count, FUTEX_BITSET_MATCH_ANY);
}

static bool is_valid_mask(uint64_t mask)
{
    return mask != 0 && mask <= UINT32_MAX;
}

static int64_t sys_futex_wait(struct thread *thread, const struct argument *arg)
{
    struct futex_waitv entry = { .uaddr = arg[0].raw, .val = arg[1].raw, .flags = arg[3].value };

    if (thread->call.is_retry)
        return go_on_waiting(thread);
    if (!are_valid_flags(entry.flags) || entry.val > UINT32_MAX || !is_valid_mask(arg[2].raw) ||
        set_deadline(thread, &arg[4]) < 0)
        return -EINVAL;
    return wait_for_any(thread, &entry, 1, arg[2].raw);
}

/* Unlike FUTEX_WAKE, it wakes no thread if it is asked for none. */
static int64_t sys_futex_wake(struct thread *thread, const struct argument *arg)
{
    struct futex futex;

    if (!are_valid_flags(arg[3].value) || !is_valid_mask(arg[1].raw))
        return -EINVAL;

    int error = futex_find(thread, arg[0].value, arg[3].value & FUTEX_PRIVATE_FLAG, &futex);
    return error < 0 || arg[2].value == 0 ? error : futex_wake(thread, &futex, (int)arg[2].value, arg[1].raw);
}

static int64_t sys_futex_requeue(struct thread *thread, const struct argument *arg)
{
    struct futex_waitv entries[2];
    struct futex futexes[COUNT(entries)];

    if (arg[1].value != 0 || arg[2].value < 0 || arg[3].value < 0)
        return -EINVAL;

    int error = read_entries(thread, &arg[0], COUNT(entries), entries);
    if (error == 0)
        error = find_futexes(thread, entries, COUNT(entries), futexes);
    if (error == 0)
        error = futex_expect(thread, &futexes[0], entries[0].val);
    return error < 0 ? error : futex_requeue(thread, &futexes[0], &futexes[1], (int)arg[2].value, (int)arg[3].value);
}

/* clang-format off */
static const struct guest_field entry_fields[] = {
    FIELD(struct futex_waitv, val,        AT(0, 8)),
    FIELD(struct futex_waitv, uaddr,      AT(8, 8)),
    FIELD(struct futex_waitv, flags,      AT(16, 4)),
    FIELD(struct futex_waitv, __reserved, AT(20, 4)),
};
static const struct guest_struct entry_layout = {
    "linux/futex.h", { EVERYWHERE("struct futex_waitv") }, { EVERYWHERE(24) }, ROWS(entry_fields),
};

static const struct syscall rows[] = {
    SYSCALL(futex_waitv,   sys_futex_waitv,   POINTER_TO(waiters, entry_layout), INT(nr_futexes), HEX(flags),
                                              IN_OR_NULL(timeout, timespec64_layout), INT(clockid)),
    SYSCALL(futex_wait,    sys_futex_wait,    POINTER(uaddr), SIZE(val), POINTER(mask), HEX(flags),
                                              IN_OR_NULL(timeout, timespec64_layout), INT(clockid)),
    SYSCALL(futex_wake,    sys_futex_wake,    POINTER(uaddr), POINTER(mask), INT(nr), HEX(flags)),
    SYSCALL(futex_requeue, sys_futex_requeue, POINTER_TO(waiters, entry_layout), HEX(flags), INT(nr_wake),
                                              INT(nr_requeue)),
};
/* clang-format on */

const struct syscall_table futex2_calls = { ROWS(rows) };
