/* A repeatable run's limits, and the rules for changing one. */
#include "sim/posix/process/resource_limits.h"

#include "sim/os/memory/space.h"
#include "sim/posix/base/credentials.h"

/* clang-format off */
static const struct rlimit repeatable_limits[RLIMIT_NLIMITS] = {
    /*                      soft                hard */
    [RLIMIT_CPU]        = { RLIM_INFINITY,      RLIM_INFINITY },
    [RLIMIT_FSIZE]      = { RLIM_INFINITY,      RLIM_INFINITY },
    [RLIMIT_DATA]       = { RLIM_INFINITY,      RLIM_INFINITY },
    [RLIMIT_STACK]      = { SPACE_STACK_SIZE,   RLIM_INFINITY },
    [RLIMIT_CORE]       = { 0,                  RLIM_INFINITY },
    [RLIMIT_RSS]        = { RLIM_INFINITY,      RLIM_INFINITY },
    [RLIMIT_NPROC]      = { MAX_THREADS,        MAX_THREADS },
    [RLIMIT_NOFILE]     = { 1024,               512 << 10 }, /* As systemd sets them. */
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

/*
 * sim has raised its own limit on descriptors, so the guest gets the earlier one. But the host's hard limit counts
 * sim's own descriptors too, and a guest must be able to open as many files as it is told that it may.
 */
static struct rlimit inherit_descriptor_limit(struct rlimit host)
{
    const rlim_t kept_for_sim = 64;
    rlim_t most = host.rlim_max - MIN(kept_for_sim, host.rlim_max / 4);

    return (struct rlimit){ MIN(host.rlim_cur, most), most };
}

void limits_inherit(struct process *process)
{
    for (int resource = 0; resource < RLIMIT_NLIMITS; resource++)
        if (process->kernel->repeatable || getrlimit(resource, &limits_of(process)[resource]) != 0)
            limits_of(process)[resource] = repeatable_limits[resource];
    if (!process->kernel->repeatable)
        limits_of(process)[RLIMIT_NOFILE] =
            inherit_descriptor_limit(process->kernel->options->inherited.descriptor_limit);
}

int limits_exchange(const struct thread *caller, struct process *process, uint64_t resource,
                    const struct rlimit *wanted, struct rlimit *old)
{
    if (resource >= RLIMIT_NLIMITS || (wanted && wanted->rlim_cur > wanted->rlim_max))
        return -EINVAL;

    struct rlimit *limit = &limits_of(process)[resource];
    bool is_privileged = thread_is_capable(caller, CAP_SYS_RESOURCE);
    if (!is_privileged && process != caller->process && !credentials_are_same_user(caller, process))
        return -EPERM;
    if (!is_privileged && wanted && wanted->rlim_max > limit->rlim_max)
        return -EPERM;
    if (old)
        *old = *limit;
    if (wanted)
        *limit = *wanted;
    if (wanted && resource == RLIMIT_STACK && process->space) /* A zombie has none. */
        space_grow_stack(process->space, limit->rlim_cur);
    return 0;
}
