/* System calls about process groups and sessions. */
#include "sim/linux/syscall/row.h"
#include "sim/os/base/ids.h"
#include "sim/posix/base/groups.h"

/* The group or session of an ID that is no guest's. init leads its own. */
static int64_t leader_of_stranger(int64_t id)
{
    return id == INIT_ID ? INIT_ID : -ESRCH;
}

static int64_t sys_getpgid(struct thread *thread, const struct argument *arg)
{
    const struct process *process = kernel_find_process(thread, arg[0].value);
    return process ? family_of(process)->group_id : leader_of_stranger(arg[0].value);
}

static int64_t sys_setpgid(struct thread *thread, const struct argument *arg)
{
    return groups_move(thread->process, kernel_find_process(thread, arg[0].value), (pid_t)arg[1].value);
}

static int64_t sys_getsid(struct thread *thread, const struct argument *arg)
{
    const struct process *process = kernel_find_process(thread, arg[0].value);
    return process ? family_of(process)->session_id : leader_of_stranger(arg[0].value);
}

static int64_t sys_setsid(struct thread *thread, const struct argument *arg)
{
    (void)arg;
    return groups_start_session(thread->process);
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(getpgid, sys_getpgid, INT(pid)),
    SYSCALL(getpgrp, sys_getpgid, IMPLIED(pid, 0)),
    SYSCALL(setpgid, sys_setpgid, INT(pid), INT(pgid)),
    SYSCALL(getsid,  sys_getsid,  INT(pid)),
    SYSCALL(setsid,  sys_setsid,  VOID),
};
/* clang-format on */

const struct syscall_table group_calls = { ROWS(rows) };
