#include "sim/posix/process/resource_limits.h"

#include "sim/linux/syscall/row.h"
#include "sim/os/base/ids.h"
#include "sim/os/memory/space.h"

/* clang-format off */
static const struct rlimit repeatable_limits[RLIMIT_NLIMITS] = {
    [RLIMIT_CPU]        = { RLIM_INFINITY,      RLIM_INFINITY },
    [RLIMIT_FSIZE]      = { RLIM_INFINITY,      RLIM_INFINITY },
    [RLIMIT_DATA]       = { RLIM_INFINITY,      RLIM_INFINITY },
    [RLIMIT_STACK]      = { SPACE_STACK_SIZE,   RLIM_INFINITY },
    [RLIMIT_CORE]       = { 0,                  RLIM_INFINITY },
    [RLIMIT_RSS]        = { RLIM_INFINITY,      RLIM_INFINITY },
    [RLIMIT_NPROC]      = { MAX_THREADS,        MAX_THREADS },
    [RLIMIT_NOFILE]     = { 1024,               4096 },
    [RLIMIT_MEMLOCK]    = { 8 << 20,            8 << 20 },
    [RLIMIT_AS]         = { RLIM_INFINITY,      RLIM_INFINITY },
    [RLIMIT_LOCKS]      = { RLIM_INFINITY,      RLIM_INFINITY },
    [RLIMIT_SIGPENDING] = { MAX_QUEUED_SIGNALS, MAX_QUEUED_SIGNALS },
    [RLIMIT_MSGQUEUE]   = { 819200,             819200 },
    [RLIMIT_NICE]       = { 0,                  0 },
    [RLIMIT_RTPRIO]     = { 0,                  0 },
    [RLIMIT_RTTIME]     = { RLIM_INFINITY,      RLIM_INFINITY },
};
/* clang-format on */

void limits_inherit(struct process *process)
{
    for (int resource = 0; resource < RLIMIT_NLIMITS; resource++)
        if (process->kernel->repeatable || getrlimit(resource, &limits_of(process)[resource]) != 0)
            limits_of(process)[resource] = repeatable_limits[resource];
    if (!process->kernel->repeatable) /* We have raised our own. */
        limits_of(process)[RLIMIT_NOFILE] = process->kernel->options->inherited.descriptor_limit;
}

static int exchange_limit(struct process *process, uint64_t resource, const struct rlimit *wanted, struct rlimit *old)
{
    if (resource >= RLIMIT_NLIMITS || (wanted && wanted->rlim_cur > wanted->rlim_max))
        return -EINVAL;
    struct rlimit *limit = &limits_of(process)[resource];
    if (wanted && wanted->rlim_max > limit->rlim_max)
        return -EPERM;
    if (old)
        *old = *limit;
    if (wanted)
        *limit = *wanted;
    if (wanted && resource == RLIMIT_STACK && process->space) /* A zombie has none. */
        space_grow_stack(process->space, limit->rlim_cur);
    return 0;
}

static int64_t sys_prlimit64(struct thread *thread, const struct argument *arg)
{
    struct process *process = kernel_find_process(thread, arg[0].value);
    return process ? exchange_limit(process, arg[1].value, arg[2].data, arg[3].data) : -ESRCH;
}

/* In the older calls, the largest word stands for no limit. */
static rlim_t largest_word(const struct thread *thread)
{
    return low_mask(8 * word_size_of(thread));
}

static int64_t sys_getrlimit(struct thread *thread, const struct argument *arg)
{
    struct rlimit *limit = arg[1].data;
    int result = exchange_limit(thread->process, arg[0].value, NULL, limit);
    limit->rlim_cur = MIN(limit->rlim_cur, largest_word(thread));
    limit->rlim_max = MIN(limit->rlim_max, largest_word(thread));
    return result;
}

static int64_t sys_setrlimit(struct thread *thread, const struct argument *arg)
{
    struct rlimit *limit = arg[1].data;
    if (limit->rlim_cur == largest_word(thread))
        limit->rlim_cur = RLIM_INFINITY;
    if (limit->rlim_max == largest_word(thread))
        limit->rlim_max = RLIM_INFINITY;
    return exchange_limit(thread->process, arg[0].value, limit, NULL);
}

/* clang-format off */
static const struct guest_field rlimit_fields[] = {
    FIELD(struct rlimit, rlim_cur, WORD(0)),
    FIELD(struct rlimit, rlim_max, WORD(1)),
};
static const struct guest_struct rlimit_layout = {
    "linux/resource.h", { EVERYWHERE("struct rlimit") }, { BY_WORD_SIZE(8, 16) }, ROWS(rlimit_fields),
};

static const struct guest_field rlimit64_fields[] = {
    FIELD(struct rlimit, rlim_cur, AT(0, 8)),
    FIELD(struct rlimit, rlim_max, AT(8, 8)),
};
static const struct guest_struct rlimit64_layout = {
    "linux/resource.h", { EVERYWHERE("struct rlimit64") }, { EVERYWHERE(16) }, ROWS(rlimit64_fields),
};

static const struct syscall rows[] = {
    SYSCALL(prlimit64,  sys_prlimit64, ARG_INT, ARG_INT, ARG_IN_OR_NULL(rlimit64_layout),
                                       ARG_OUT_OR_NULL(rlimit64_layout)),
    SYSCALL(getrlimit,  sys_getrlimit, ARG_INT, ARG_OUT(rlimit_layout)),
    SYSCALL(ugetrlimit, sys_getrlimit, ARG_INT, ARG_OUT(rlimit_layout)),
    SYSCALL(setrlimit,  sys_setrlimit, ARG_INT, ARG_IN(rlimit_layout)),
};
/* clang-format on */

const struct syscall_area limit_calls = { rows, COUNT(rows) };
