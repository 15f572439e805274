/* System calls about how threads are scheduled. What they set is kept and reported, but changes no time slice. */
#include <linux/membarrier.h>
#include <sched.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/affinity.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/ids.h"
#include "sim/os/sched/run_queue.h"
#include "sim/os/time/kernel_time.h"
#include "sim/posix/base/credentials.h"

static int64_t sys_sched_yield(struct thread *thread, const struct argument *arg)
{
    (void)arg;
    if (kernel_of(thread)->scheduler.ready.first)
        kernel_time_charge(thread, WORK_SWITCH);
    run_queue_end_slice(kernel_of(thread));
    return 0;
}

/* The kernel's masks are as many whole words as its processors need. */
static size_t mask_size(const struct thread *thread)
{
    return align_up(processor_count(kernel_of(thread)), CHAR_BIT * word_size_of(thread)) / CHAR_BIT;
}

/* Which byte of a guest's mask has the processor's bit. */
static size_t byte_in_mask(const struct thread *thread, unsigned processor)
{
    size_t byte = processor / CHAR_BIT;
    return thread->process->guest->big_endian ? byte ^ (word_size_of(thread) - 1) : byte;
}

static int64_t sys_sched_getaffinity(struct thread *thread, const struct argument *arg)
{
    const struct thread *target = kernel_find_thread(thread, arg[0].value);
    uint32_t size = arg[1].value;
    uint8_t mask[MAX_CPUS / CHAR_BIT] = { 0 };

    if (size < mask_size(thread) || size % word_size_of(thread) != 0)
        return -EINVAL;
    if (!target)
        return -ESRCH;

    cpu_set_t allowed = affinity_of(target);
    for (unsigned processor = 0; processor < processor_count(kernel_of(thread)); processor++)
        if (CPU_ISSET(processor, &allowed))
            mask[byte_in_mask(thread, processor)] |= 1 << processor % CHAR_BIT;
    return guest_write(thread, arg[2].value, mask, mask_size(thread)) < 0 ? -EFAULT : (int64_t)mask_size(thread);
}

static int64_t sys_sched_setaffinity(struct thread *thread, const struct argument *arg)
{
    struct thread *target = kernel_find_thread(thread, arg[0].value);
    uint8_t mask[MAX_CPUS / CHAR_BIT] = { 0 };
    cpu_set_t wanted;

    if (guest_read(thread, arg[2].value, mask, MIN((uint32_t)arg[1].value, mask_size(thread))) < 0)
        return -EFAULT;
    if (!target)
        return -ESRCH;
    if (!credentials_may_schedule(thread, target->process))
        return -EPERM;

    CPU_ZERO(&wanted);
    for (unsigned processor = 0; processor < processor_count(kernel_of(thread)); processor++)
        if (bit(mask[byte_in_mask(thread, processor)], processor % CHAR_BIT))
            CPU_SET(processor, &wanted);
    return affinity_set(target, &wanted);
}

/* The node is left zeroed, since there is only one. */
static int64_t sys_getcpu(struct thread *thread, const struct argument *arg)
{
    if (arg[0].data)
        *(int *)arg[0].data = (int)affinity_processor_of(thread);
    return 0;
}

static int64_t sys_sched_getscheduler(struct thread *thread, const struct argument *arg)
{
    const struct thread *target = kernel_find_thread(thread, arg[0].value);
    if (arg[0].value < 0)
        return -EINVAL;
    return target ? linux_thread(target)->policy.kind : -ESRCH;
}

/* Only checks the thread's ID. The priority is left zeroed, which is right for every policy that needs no privilege. */
static int64_t sys_sched_getparam(struct thread *thread, const struct argument *arg)
{
    int64_t policy = sys_sched_getscheduler(thread, arg);
    return MIN(policy, 0);
}

static int64_t sys_sched_setparam(struct thread *thread, const struct argument *arg)
{
    return *(const int *)arg[1].data == 0 ? sys_sched_getparam(thread, arg) : -EINVAL;
}

static int64_t sys_sched_setscheduler(struct thread *thread, const struct argument *arg)
{
    struct thread *target = kernel_find_thread(thread, arg[0].value);
    int policy = (int)arg[1].value & ~SCHED_RESET_ON_FORK, priority = *(const int *)arg[2].data;
    bool is_real_time = policy == SCHED_FIFO || policy == SCHED_RR;
    bool is_ordinary = policy == SCHED_OTHER || policy == SCHED_BATCH || policy == SCHED_IDLE;

    if (arg[0].value < 0 || !(is_real_time || is_ordinary) || priority < sched_get_priority_min(policy) ||
        priority > sched_get_priority_max(policy))
        return -EINVAL;
    if (!target)
        return -ESRCH;
    if (is_real_time || !credentials_may_schedule(thread, target->process))
        return -EPERM;
    linux_thread(target)->policy.kind = (int)arg[1].value;
    return 0;
}

static int64_t sys_sched_get_priority_max(struct thread *thread, const struct argument *arg)
{
    (void)thread;
    return host_result(sched_get_priority_max(arg[0].value));
}

static int64_t sys_sched_get_priority_min(struct thread *thread, const struct argument *arg)
{
    (void)thread;
    return host_result(sched_get_priority_min(arg[0].value));
}

static int64_t sys_sched_rr_get_interval(struct thread *thread, const struct argument *arg)
{
    uint64_t longest_slice = clock_cycles_to_nanoseconds(kernel_of(thread), LONGEST_SLICE);
    *(struct timespec *)arg[1].data = timespec_from_nanoseconds(longest_slice);
    return sys_sched_getparam(thread, arg);
}

/* Only one thread runs at a time, so all of them see every store already. */
static int64_t sys_membarrier(struct thread *thread, const struct argument *arg)
{
    (void)thread;
    const int64_t commands = MEMBARRIER_CMD_GLOBAL | MEMBARRIER_CMD_GLOBAL_EXPEDITED |
                             MEMBARRIER_CMD_REGISTER_GLOBAL_EXPEDITED | MEMBARRIER_CMD_PRIVATE_EXPEDITED |
                             MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED | MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE |
                             MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE;

    if (arg[0].value == MEMBARRIER_CMD_QUERY && arg[1].value == 0)
        return commands;
    /* Each command is one bit, and no flags are accepted. */
    return is_power_of_two(arg[0].value) && (arg[0].value & commands) && arg[1].value == 0 ? 0 : -EINVAL;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(sched_yield,                  sys_sched_yield,            VOID),
    SYSCALL(getcpu,                       sys_getcpu,                 OUT_OR_NULL(cpu, int_layout),
                                                                      OUT_OR_NULL(node, int_layout)),
    SYSCALL(sched_getaffinity,            sys_sched_getaffinity,      INT(pid), SIZE(cpusetsize), POINTER(mask)),
    SYSCALL(sched_setaffinity,            sys_sched_setaffinity,      INT(pid), SIZE(cpusetsize), POINTER(mask)),
    SYSCALL(sched_getscheduler,           sys_sched_getscheduler,     INT(pid)),
    SYSCALL(sched_setscheduler,           sys_sched_setscheduler,     INT(pid), INT(policy), IN(param, int_layout)),
    SYSCALL(sched_getparam,               sys_sched_getparam,         INT(pid), OUT(param, int_layout)),
    SYSCALL(sched_setparam,               sys_sched_setparam,         INT(pid), IN(param, int_layout)),
    SYSCALL(sched_get_priority_max,       sys_sched_get_priority_max, INT(policy)),
    SYSCALL(sched_get_priority_min,       sys_sched_get_priority_min, INT(policy)),
    SYSCALL(sched_rr_get_interval,        sys_sched_rr_get_interval,  INT(pid), OUT(tp, timespec_layout)),
    SYSCALL(sched_rr_get_interval_time64, sys_sched_rr_get_interval,  INT(pid), OUT(tp, timespec64_layout)),
    SYSCALL(membarrier,                   sys_membarrier,             INT(cmd), HEX(flags)),
};
/* clang-format on */

const struct syscall_table policy_calls = { ROWS(rows) };
