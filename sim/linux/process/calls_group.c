/* System calls about process groups and sessions. */
#include "sim/linux/syscall/row.h"
#include "sim/os/base/ids.h"
#include "sim/posix/base/groups.h"

static int64_t sys_getpgid(struct thread *thread, const struct argument *arg)
{
    const struct process *process = kernel_find_process(thread, arg[0].value);
    return process ? family_of(process)->group_id : -ESRCH;
}

static int64_t sys_setpgid(struct thread *thread, const struct argument *arg)
{
    return groups_move(thread->process, kernel_find_process(thread, arg[0].value), (pid_t)arg[1].value);
}

static int64_t sys_getsid(struct thread *thread, const struct argument *arg)
{
    const struct process *process = kernel_find_process(thread, arg[0].value);
    return process ? family_of(process)->session_id : -ESRCH;
}

static int64_t sys_setsid(struct thread *thread, const struct argument *arg)
{
    (void)arg;
    return groups_start_session(thread->process);
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(getpgid, sys_getpgid, ARG_INT),
    SYSCALL(getpgrp, sys_getpgid, IMPLIED(0)),
    SYSCALL(setpgid, sys_setpgid, ARG_INT, ARG_INT),
    SYSCALL(getsid,  sys_getsid,  ARG_INT),
    SYSCALL(setsid,  sys_setsid,  ARG_NONE),
};
/* clang-format on */

const struct syscall_table group_calls = { rows, COUNT(rows) };
