/* The futex system call, and robust lists. */
#include <linux/futex.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/process/futex.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/ids.h"
#include "sim/os/sched/wait.h"

struct futex_call {
    struct thread *thread;
    int command;
    struct futex first, second; /* uaddr and uaddr2, in futex(2). */
    uint32_t value;             /* val */
    int second_count;           /* val2, which takes the timeout's place in the commands that have none. */
    uint32_t third_value;       /* val3 */
};

/*
 * Parks a thread that is in a futex's queue, or gives its result once a wake has taken it out. It stays in the queue
 * when a signal or a timeout makes it ready, so a wake that comes before it runs still counts.
 */
static int64_t go_on_waiting(struct thread *thread)
{
    struct futex_waiter *waiter = &linux_thread(thread)->futex;
    uint64_t deadline = thread->call.deadline;
    bool is_for_lock = waiter->next_lock.address != 0;

    /* Out of its queue, the thread has been woken. One that was to be handed a lock, and was not, must try again. */
    if (!waiter->link.list)
        return is_for_lock && !waiter->has_lock ? -EAGAIN : 0;

    /*
     * As on Linux, a signal's handler ends a timed wait with EINTR even under SA_RESTART, and never ends one for a
     * lock.
     */
    enum wait_kind kind = deadline == TIME_NEVER ? WAIT_RESTARTS : WAIT_INTERRUPTS;
    if (is_for_lock)
        kind = WAIT_GOES_ON;
    int result = wait_is_over(thread, deadline) ? -ETIMEDOUT : wait_park(thread, deadline, kind);
    if (result != -EPARKED)
        list_remove(&waiter->link);
    return result;
}

/* Only FUTEX_WAIT_REQUEUE_PI has a second futex. For the other commands it is zeroed, so there is no next_lock. */
static int64_t wait_for_wake(const struct futex_call *call)
{
    struct thread *thread = call->thread;
    uint32_t bitset = call->command == FUTEX_WAIT_BITSET ? call->third_value : FUTEX_BITSET_MATCH_ANY;
    int error = bitset == 0 ? -EINVAL : futex_expect(thread, &call->first, call->value);
    if (error < 0)
        return error;

    linux_thread(thread)->futex =
        (struct futex_waiter){ .thread = thread, .futex = call->first, .bitset = bitset, .next_lock = call->second };
    list_append(futex_bucket(thread, &call->first), &linux_thread(thread)->futex.link);
    return go_on_waiting(thread);
}

static int64_t wake(const struct futex_call *call)
{
    uint32_t bitset = call->command == FUTEX_WAKE_BITSET ? call->third_value : FUTEX_BITSET_MATCH_ANY;
    return bitset == 0 ? -EINVAL : futex_wake(call->thread, &call->first, (int)call->value, bitset);
}

/* For FUTEX_CMP_REQUEUE_PI: gives the waiter the lock that it named in FUTEX_WAIT_REQUEUE_PI, or queues it there. */
static int move_to_lock(struct futex_waiter *waiter, const struct futex *lock)
{
    if (!waiter->next_lock.address || !futex_is_same(&waiter->next_lock, lock))
        return -EINVAL;

    int result = futex_try_lock(waiter->thread, &waiter->next_lock);
    if (result == -EAGAIN) {
        futex_await_lock(waiter->thread, &waiter->next_lock);
        return 0;
    }
    waiter->has_lock = result == 0;
    if (waiter->has_lock)
        futex_wake_waiter(waiter);
    return result;
}

static int64_t requeue_to_lock(const struct futex_call *call)
{
    int64_t count = 0;

    for (; count <= call->second_count; count++) {
        struct futex_waiter *waiter = futex_next_waiter(futex_bucket(call->thread, &call->first)->first, &call->first);
        if (!waiter)
            break;
        int error = move_to_lock(waiter, &call->second);
        if (error < 0)
            return error;
    }
    return count;
}

/* Wakes `val` waiters of the first futex, and moves up to `val2` more to the second. Returns how many in all. */
static int64_t requeue(const struct futex_call *call)
{
    bool is_to_lock = call->command == FUTEX_CMP_REQUEUE_PI;
    int to_wake = (int)call->value;
    if (to_wake < 0 || call->second_count < 0 ||
        (is_to_lock && (to_wake != 1 || futex_is_same(&call->first, &call->second))))
        return -EINVAL;

    int error = call->command == FUTEX_REQUEUE ? 0 : futex_expect(call->thread, &call->first, call->third_value);
    if (error < 0)
        return error;
    return is_to_lock ? requeue_to_lock(call)
                      : futex_requeue(call->thread, &call->first, &call->second, to_wake, call->second_count);
}

/* FUTEX_WAKE_OP. val3 packs an operation, a comparison, and an operand for each. */
static int64_t change_and_wake(const struct futex_call *call)
{
    unsigned operation = bits(call->third_value, 30, 28), comparison = bits(call->third_value, 27, 24);
    uint32_t operand = sign_extend(bits(call->third_value, 23, 12), 12), old;
    int32_t limit = sign_extend(bits(call->third_value, 11, 0), 12);

    if (bits(call->third_value, 31, 28) & FUTEX_OP_OPARG_SHIFT)
        operand = 1U << (operand % 32);
    if (futex_read(call->thread, &call->second, &old) < 0)
        return -EFAULT;

    /* clang-format off */
    const uint32_t results[] = {
        [FUTEX_OP_SET]  = operand,
        [FUTEX_OP_ADD]  = old + operand,
        [FUTEX_OP_OR]   = old | operand,
        [FUTEX_OP_ANDN] = old & ~operand,
        [FUTEX_OP_XOR]  = old ^ operand,
    };
    const bool outcomes[] = {
        [FUTEX_OP_CMP_EQ] = (int32_t)old == limit,
        [FUTEX_OP_CMP_NE] = (int32_t)old != limit,
        [FUTEX_OP_CMP_LT] = (int32_t)old <  limit,
        [FUTEX_OP_CMP_LE] = (int32_t)old <= limit,
        [FUTEX_OP_CMP_GT] = (int32_t)old >  limit,
        [FUTEX_OP_CMP_GE] = (int32_t)old >= limit,
    };
    /* clang-format on */
    if (operation >= COUNT(results) || comparison >= COUNT(outcomes))
        return -ENOSYS;
    if (futex_write(call->thread, &call->second, results[operation]) < 0)
        return -EFAULT;

    int count = futex_wake(call->thread, &call->first, (int)call->value, FUTEX_BITSET_MATCH_ANY);
    if (outcomes[comparison])
        count += futex_wake(call->thread, &call->second, call->second_count, FUTEX_BITSET_MATCH_ANY);
    return count;
}

static int64_t lock(const struct futex_call *call)
{
    struct thread *thread = call->thread;
    int result = futex_try_lock(thread, &call->first);
    if (result != -EAGAIN || call->command == FUTEX_TRYLOCK_PI)
        return result;

    linux_thread(thread)->futex = (struct futex_waiter){ .thread = thread, .next_lock = call->first };
    futex_await_lock(thread, &call->first);
    return go_on_waiting(thread);
}

static int64_t unlock(const struct futex_call *call)
{
    return futex_unlock(call->thread, &call->first);
}

/* What a command's timeout argument means. */
enum timeout_kind {
    NO_TIMEOUT,
    DURATION,
    TIME_ON_CHOSEN_CLOCK, /* On the monotonic clock, or with FUTEX_CLOCK_REALTIME a date. */
    DATE,
};

/* clang-format off */
static const struct futex_command {
    int64_t (*perform)(const struct futex_call *call);
    enum timeout_kind timeout;
    bool has_second_futex;
} commands[] = {
    [FUTEX_WAIT]            = { wait_for_wake,   DURATION,             false },
    [FUTEX_WAIT_BITSET]     = { wait_for_wake,   TIME_ON_CHOSEN_CLOCK, false },
    [FUTEX_WAIT_REQUEUE_PI] = { wait_for_wake,   TIME_ON_CHOSEN_CLOCK, true },
    [FUTEX_WAKE]            = { wake,            NO_TIMEOUT,           false },
    [FUTEX_WAKE_BITSET]     = { wake,            NO_TIMEOUT,           false },
    [FUTEX_WAKE_OP]         = { change_and_wake, NO_TIMEOUT,           true },
    [FUTEX_REQUEUE]         = { requeue,         NO_TIMEOUT,           true },
    [FUTEX_CMP_REQUEUE]     = { requeue,         NO_TIMEOUT,           true },
    [FUTEX_CMP_REQUEUE_PI]  = { requeue,         NO_TIMEOUT,           true },
    [FUTEX_LOCK_PI]         = { lock,            DATE,                 false },
    [FUTEX_LOCK_PI2]        = { lock,            TIME_ON_CHOSEN_CLOCK, false },
    [FUTEX_TRYLOCK_PI]      = { lock,            NO_TIMEOUT,           false },
    [FUTEX_UNLOCK_PI]       = { unlock,          NO_TIMEOUT,           false },
};
/* clang-format on */

/* Leaves the deadline in thread->call. */
static int set_deadline(struct thread *thread, const struct argument *timeout, enum timeout_kind kind, bool is_date)
{
    struct timespec time = { 0 };
    uint64_t nanoseconds = TIME_NEVER;

    if (timeout->value && guest_read_struct(thread, timeout->value, timeout->layout, &time) < 0)
        return -EFAULT;
    if (timeout->value && timespec_to_nanoseconds(&time, &nanoseconds) < 0)
        return -EINVAL;

    struct clock clock = { .kind = is_date || kind == DATE ? CLOCK_OF_DATE : CLOCK_OF_UPTIME };
    wait_deadline(thread, kind == DURATION ? nanoseconds : clock_time_until(kernel_of(thread), clock, nanoseconds));
    return 0;
}

static int64_t sys_futex(struct thread *thread, const struct argument *arg)
{
    if (thread->call.is_retry)
        return go_on_waiting(thread);

    bool is_private = arg[1].value & FUTEX_PRIVATE_FLAG, is_date = arg[1].value & FUTEX_CLOCK_REALTIME;
    struct futex_call call = {
        .thread = thread,
        .command = (int)(arg[1].value & FUTEX_CMD_MASK),
        .value = arg[2].value,
        .second_count = (int)arg[3].value,
        .third_value = arg[5].value,
    };
    const struct futex_command *command = (size_t)call.command < COUNT(commands) ? &commands[call.command] : NULL;
    if (!command || !command->perform || (is_date && command->timeout != TIME_ON_CHOSEN_CLOCK))
        return -ENOSYS;

    int error = command->timeout == NO_TIMEOUT ? 0 : set_deadline(thread, &arg[3], command->timeout, is_date);
    if (!error)
        error = futex_find(thread, arg[0].value, is_private, &call.first);
    if (!error && command->has_second_futex)
        error = futex_find(thread, arg[4].value, is_private, &call.second);
    return error ? error : command->perform(&call);
}

/* The size of a struct robust_list_head. */
static int64_t robust_head_size(const struct thread *thread)
{
    return 3 * word_size_of(thread);
}

static int64_t sys_set_robust_list(struct thread *thread, const struct argument *arg)
{
    if (arg[1].value != robust_head_size(thread))
        return -EINVAL;
    linux_thread(thread)->robust_list = arg[0].value;
    return 0;
}

static int64_t sys_get_robust_list(struct thread *thread, const struct argument *arg)
{
    const struct thread *owner = kernel_find_thread(thread, arg[0].value);
    if (!owner)
        return -ESRCH;
    *(int64_t *)arg[1].data = (int64_t)linux_thread(owner)->robust_list;
    *(int64_t *)arg[2].data = robust_head_size(thread);
    return 0;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(futex,           sys_futex,           POINTER(uaddr), HEX(futex_op), HEX(val),
                                                  POINTER_TO(timeout, timespec_layout), POINTER(uaddr2), HEX(val3)),
    SYSCALL(futex_time64,    sys_futex,           POINTER(uaddr), HEX(futex_op), HEX(val),
                                                  POINTER_TO(timeout, timespec64_layout), POINTER(uaddr2), HEX(val3)),
    SYSCALL(set_robust_list, sys_set_robust_list, POINTER(head), SIZE(len)),
    SYSCALL(get_robust_list, sys_get_robust_list, INT(pid), OUT(head_ptr, long_layout), OUT(len_ptr, long_layout)),
};
/* clang-format on */

const struct syscall_table futex_calls = { ROWS(rows) };
