#include "sim/posix/base/groups.h"

#include "sim/linux/syscall/row.h"
#include "sim/os/base/ids.h"

struct process *groups_find_member(const struct kernel *kernel, pid_t group)
{
    ARRAY_FOR_EACH (process, &kernel->processes)
        if (family_of(*process)->group_id == group)
            return *process;
    return NULL;
}

/* The first process's parent is the user's shell, as far as we know. */
static bool ties_group_to_session(const struct process *process)
{
    const struct process *parent = family_of(process)->parent;
    if (!parent)
        return process->id == process->kernel->first_id && family_of(process)->session_id != process->id;
    return family_of(parent)->group_id != family_of(process)->group_id &&
           family_of(parent)->session_id == family_of(process)->session_id;
}

bool groups_is_orphaned(const struct kernel *kernel, pid_t group)
{
    ARRAY_FOR_EACH (process, &kernel->processes)
        if (family_of(*process)->group_id == group && !(*process)->has_ended && ties_group_to_session(*process))
            return false;
    return true;
}

void groups_signal(struct kernel *kernel, pid_t group, int signal)
{
    ARRAY_FOR_EACH (process, &kernel->processes)
        if (family_of(*process)->group_id == group)
            signal_send_to_process(*process, &(struct signal_info){ .number = signal, .code = SI_KERNEL });
}

void groups_hang_up(struct kernel *kernel, pid_t group)
{
    groups_signal(kernel, group, SIGHUP);
    groups_signal(kernel, group, SIGCONT);
}

void groups_hang_up_if_stranded(struct kernel *kernel, pid_t group)
{
    bool has_stopped_member = false;
    ARRAY_FOR_EACH (process, &kernel->processes)
        has_stopped_member |=
            family_of(*process)->group_id == group && (*process)->is_stopped && !(*process)->has_ended;
    if (has_stopped_member && groups_is_orphaned(kernel, group))
        groups_hang_up(kernel, group);
}

static int64_t sys_getpgid(struct thread *thread, const struct argument *arg)
{
    const struct process *process = kernel_find_process(thread, arg[0].value);
    return process ? family_of(process)->group_id : -ESRCH;
}

static int64_t sys_setpgid(struct thread *thread, const struct argument *arg)
{
    struct process *caller = thread->process, *process = kernel_find_process(thread, arg[0].value);
    if (arg[1].value < 0)
        return -EINVAL;
    if (!process || (process != caller && family_of(process)->parent != caller))
        return -ESRCH;
    if (family_of(process)->session_id != family_of(caller)->session_id ||
        family_of(process)->session_id == process->id)
        return -EPERM;
    if (process != caller && family_of(process)->has_run_execve)
        return -EACCES;

    pid_t group = arg[1].value == 0 ? process->id : (pid_t)arg[1].value;
    const struct process *member = group == process->id ? process : groups_find_member(process->kernel, group);
    if (!member || family_of(member)->session_id != family_of(caller)->session_id)
        return -EPERM;
    family_of(process)->group_id = group;
    return 0;
}

static int64_t sys_getsid(struct thread *thread, const struct argument *arg)
{
    const struct process *process = kernel_find_process(thread, arg[0].value);
    return process ? family_of(process)->session_id : -ESRCH;
}

static int64_t sys_setsid(struct thread *thread, const struct argument *arg)
{
    (void)arg;
    struct process *process = thread->process;
    if (groups_find_member(process->kernel, process->id))
        return -EPERM;
    family_of(process)->session_id = family_of(process)->group_id = process->id;
    family_of(process)->has_left_terminal = false;
    return process->id;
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

const struct syscall_area group_calls = { rows, COUNT(rows) };
