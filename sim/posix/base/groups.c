/* The rules for joining a group, starting a session, and when a group is orphaned. */
#include "sim/posix/base/groups.h"

#include "sim/posix/base/state.h"

struct process *groups_find_member(const struct kernel *kernel, pid_t group)
{
    ARRAY_FOR_EACH (process, &kernel->processes)
        if (family_of(*process)->group_id == group)
            return *process;
    return NULL;
}

/*
 * Whether the process keeps its group from being orphaned, by having a parent in the same session but another group.
 * The first process's parent is outside the run; we take it for the user's shell, unless the process leads a session.
 */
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

int groups_move(struct process *caller, struct process *process, pid_t group)
{
    if (group < 0)
        return -EINVAL;
    if (!process || (process != caller && family_of(process)->parent != caller))
        return -ESRCH;
    if (family_of(process)->session_id != family_of(caller)->session_id ||
        family_of(process)->session_id == process->id)
        return -EPERM;
    if (process != caller && family_of(process)->has_run_execve)
        return -EACCES;

    if (group == 0)
        group = process->id;

    const struct process *member = group == process->id ? process : groups_find_member(process->kernel, group);
    if (!member || family_of(member)->session_id != family_of(caller)->session_id)
        return -EPERM;
    family_of(process)->group_id = group;
    return 0;
}

pid_t groups_start_session(struct process *process)
{
    if (groups_find_member(process->kernel, process->id))
        return -EPERM;
    family_of(process)->session_id = family_of(process)->group_id = process->id;
    family_of(process)->has_left_terminal = false;
    return process->id;
}
