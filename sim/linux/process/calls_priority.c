/* System calls about a process's share of the processor and the disk. What they set is only recorded. */
#include <linux/ioprio.h>
#include <sched.h>

#include "sim/linux/abi/state.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/ids.h"
#include "sim/posix/base/credentials.h"

enum {
    MIN_NICENESS = -20,
    MAX_NICENESS = 19,
};

/* ---- Niceness ---- */

/* Finds the process whose niceness is meant. For a process group or a user, that is taken to be the caller. */
static int find_priority_holder(struct thread *thread, const struct argument *arg, struct process **process)
{
    int64_t kind = arg[0].value;
    *process = kernel_find_process(thread, kind == PRIO_PROCESS ? arg[1].value : 0);
    if (kind != PRIO_PROCESS && kind != PRIO_PGRP && kind != PRIO_USER)
        return -EINVAL;
    return *process ? 0 : -ESRCH;
}

/* False if it would be lowered, and the thread lacks the privilege. */
static bool set_niceness(const struct thread *thread, struct process *process, int64_t wanted)
{
    int niceness = (int)MIN(MAX(wanted, MIN_NICENESS), MAX_NICENESS);

    if (niceness < posix_process(process)->niceness && !thread_is_capable(thread, CAP_SYS_NICE))
        return false;
    posix_process(process)->niceness = niceness;
    return true;
}

/* The result is 20 less the niceness, so that it is never negative. The C library undoes that. */
static int64_t sys_getpriority(struct thread *thread, const struct argument *arg)
{
    struct process *process;
    int error = find_priority_holder(thread, arg, &process);
    return error < 0 ? error : MAX_NICENESS + 1 - posix_process(process)->niceness;
}

static int64_t sys_setpriority(struct thread *thread, const struct argument *arg)
{
    struct process *process;
    int error = find_priority_holder(thread, arg, &process);
    if (error < 0)
        return error;
    if (!credentials_may_schedule(thread, process))
        return -EPERM;
    return set_niceness(thread, process, arg[2].value) ? 0 : -EACCES;
}

static int64_t sys_nice(struct thread *thread, const struct argument *arg)
{
    return set_niceness(thread, thread->process, posix_process(thread->process)->niceness + arg[0].value) ? 0 : -EPERM;
}

/* ---- sched_getattr and sched_setattr ---- */

/* The start of a struct sched_attr. The rest is for SCHED_DEADLINE, which needs a privilege. */
struct attributes {
    uint32_t size, policy;
    uint64_t flags;
    int32_t niceness;
    uint32_t priority;
};

enum {
    ATTRIBUTES_SIZE = 48, /* Of the structure's first version. */
    CLAMPS_SIZE = 8,      /* The second version adds two limits on utilization, which a kernel may leave as 0. */
    MAX_ATTRIBUTES_SIZE = 4096,
    RESETS_ON_FORK = 1, /* SCHED_FLAG_RESET_ON_FORK */
};

static int64_t sys_sched_getattr(struct thread *thread, const struct argument *arg)
{
    const struct thread *target = kernel_find_thread(thread, arg[0].value);

    if (arg[0].value < 0 || !arg[1].value || arg[2].value < ATTRIBUTES_SIZE || arg[2].value > MAX_ATTRIBUTES_SIZE ||
        arg[3].value != 0)
        return -EINVAL;
    if (!target)
        return -ESRCH;

    static const uint8_t no_clamps[CLAMPS_SIZE];
    size_t clamps_size = MIN(arg[2].value - ATTRIBUTES_SIZE, CLAMPS_SIZE);
    if (clamps_size > 0 && guest_write(thread, arg[1].value + ATTRIBUTES_SIZE, no_clamps, clamps_size) < 0)
        return -EFAULT;

    int policy = linux_thread(target)->policy.kind;
    struct attributes attributes = {
        .size = ATTRIBUTES_SIZE + clamps_size,
        .policy = policy & ~SCHED_RESET_ON_FORK,
        .flags = policy & SCHED_RESET_ON_FORK ? RESETS_ON_FORK : 0,
        .niceness = posix_process(target->process)->niceness,
    };
    return guest_write_struct(thread, arg[1].value, arg[1].layout, &attributes);
}

static int64_t sys_sched_setattr(struct thread *thread, const struct argument *arg)
{
    struct thread *target = kernel_find_thread(thread, arg[0].value);
    const struct attributes *wanted = arg[1].data;

    if (arg[0].value < 0 || !wanted || arg[2].value != 0)
        return -EINVAL;
    if (wanted->size != 0 && (wanted->size < ATTRIBUTES_SIZE || wanted->size > MAX_ATTRIBUTES_SIZE))
        return -E2BIG;
    if (!target)
        return -ESRCH;
    if (wanted->policy == SCHED_FIFO || wanted->policy == SCHED_RR || wanted->policy == SCHED_DEADLINE ||
        !credentials_may_schedule(thread, target->process))
        return -EPERM;
    if ((wanted->policy != SCHED_OTHER && wanted->policy != SCHED_BATCH && wanted->policy != SCHED_IDLE) ||
        wanted->priority != 0 || (wanted->flags & ~RESETS_ON_FORK))
        return -EINVAL;
    if (wanted->policy != SCHED_IDLE && !set_niceness(thread, target->process, wanted->niceness))
        return -EPERM;
    linux_thread(target)->policy.kind = (int)wanted->policy | (wanted->flags ? SCHED_RESET_ON_FORK : 0);
    return 0;
}

/* ---- Priorities for input and output ---- */

/* For a process group or a user, the caller is taken to be meant. */
static int find_io_holder(struct thread *thread, const struct argument *arg, struct thread **target)
{
    *target = kernel_find_thread(thread, arg[0].value == IOPRIO_WHO_PROCESS ? arg[1].value : 0);
    if (arg[0].value < IOPRIO_WHO_PROCESS || arg[0].value > IOPRIO_WHO_USER)
        return -EINVAL;
    return *target ? 0 : -ESRCH;
}

static int64_t sys_ioprio_get(struct thread *thread, const struct argument *arg)
{
    struct thread *target;
    int error = find_io_holder(thread, arg, &target);
    return error < 0 ? error : linux_thread(target)->settings.io_priority;
}

static int64_t sys_ioprio_set(struct thread *thread, const struct argument *arg)
{
    int class = IOPRIO_PRIO_CLASS(arg[2].value), level = IOPRIO_PRIO_DATA(arg[2].value);
    struct thread *target;

    if (class == IOPRIO_CLASS_RT && !thread_is_capable(thread, CAP_SYS_NICE))
        return -EPERM;
    if (class > IOPRIO_CLASS_IDLE || (class == IOPRIO_CLASS_NONE && level != 0) ||
        (class != IOPRIO_CLASS_IDLE && level >= IOPRIO_NR_LEVELS))
        return -EINVAL;

    int error = find_io_holder(thread, arg, &target);
    if (error < 0)
        return error;
    if (!credentials_may_schedule(thread, target->process))
        return -EPERM;
    linux_thread(target)->settings.io_priority = (uint16_t)arg[2].value;
    return 0;
}

/* clang-format off */
static const struct guest_field attribute_fields[] = {
    FIELD(struct attributes,                         size,     AT(0, 4)),
    FIELD_NAMED("sched_policy",   struct attributes, policy,   AT(4, 4)),
    FIELD_NAMED("sched_flags",    struct attributes, flags,    AT(8, 8)),
    FIELD_NAMED("sched_nice",     struct attributes, niceness, AT(16, 4)),
    FIELD_NAMED("sched_priority", struct attributes, priority, AT(20, 4)),
};
static const struct guest_struct attribute_layout = {
    .sizes = { EVERYWHERE(ATTRIBUTES_SIZE) }, ROWS(attribute_fields),
};

static const struct syscall rows[] = {
    SYSCALL(getpriority,   sys_getpriority,   INT(which), INT(who)),
    SYSCALL(setpriority,   sys_setpriority,   INT(which), INT(who), INT(prio)),
    SYSCALL(nice,          sys_nice,          INT(inc)),
    SYSCALL(sched_getattr, sys_sched_getattr, INT(pid), POINTER_TO(attr, attribute_layout), INT(size), HEX(flags)),
    SYSCALL(sched_setattr, sys_sched_setattr, INT(pid), IN_OR_NULL(attr, attribute_layout), HEX(flags)),
    SYSCALL(ioprio_get,    sys_ioprio_get,    INT(which), INT(who)),
    SYSCALL(ioprio_set,    sys_ioprio_set,    INT(which), INT(who), HEX(ioprio)),
};
/* clang-format on */

const struct syscall_table priority_calls = { ROWS(rows) };
