/* System calls that get and set resource limits. */
#include "sim/linux/syscall/row.h"
#include "sim/os/base/ids.h"
#include "sim/posix/process/resource_limits.h"

static int64_t sys_prlimit64(struct thread *thread, const struct argument *arg)
{
    struct process *process = kernel_find_process(thread, arg[0].value);
    return process ? limits_exchange(thread, process, arg[1].value, arg[2].data, arg[3].data) : -ESRCH;
}

/* In the older calls, the largest word stands for no limit. */
static rlim_t largest_word(const struct thread *thread)
{
    return low_mask(8 * word_size_of(thread));
}

static int64_t sys_getrlimit(struct thread *thread, const struct argument *arg)
{
    struct rlimit *limit = arg[1].data;
    int result = limits_exchange(thread, thread->process, arg[0].value, NULL, limit);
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
    return limits_exchange(thread, thread->process, arg[0].value, limit, NULL);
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
    SYSCALL(prlimit64,  sys_prlimit64, INT(pid), INT(resource), IN_OR_NULL(new_limit, rlimit64_layout),
                                       OUT_OR_NULL(old_limit, rlimit64_layout)),
    SYSCALL(getrlimit,  sys_getrlimit, INT(resource), OUT(rlim, rlimit_layout)),
    SYSCALL(ugetrlimit, sys_getrlimit, INT(resource), OUT(rlim, rlimit_layout)),
    SYSCALL(setrlimit,  sys_setrlimit, INT(resource), IN(rlim, rlimit_layout)),
};
/* clang-format on */

const struct syscall_table limit_calls = { ROWS(rows) };
