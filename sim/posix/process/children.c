#include "sim/posix/process/children.h"

#include "sim/os/time/clock.h"
#include "sim/os/time/kernel_time.h"
#include "sim/posix/base/groups.h"
#include "sim/posix/exec/host_program.h"
#include "sim/posix/io/job_control.h"
#include "sim/posix/signal/actions.h"

enum {
    INIT_ID = 1,
};

struct processor_use children_total_use(const struct process *process)
{
    return (struct processor_use){
        .cycles = process->use.cycles + process->children_use.cycles,
        .kernel_cycles = process->use.kernel_cycles + process->children_use.kernel_cycles,
        .host_nanoseconds = process->use.host_nanoseconds + process->children_use.host_nanoseconds,
    };
}

struct signal_info children_describe(const struct process *child)
{
    struct split_time time = kernel_time_split(child->kernel, &child->use);
    struct signal_info info = {
        .number = SIGCHLD,
        .code = child->family.job_change == SIGCONT ? CLD_CONTINUED : CLD_STOPPED,
        .status = child->family.job_change,
        .process_id = child->id,
        .user_id = kernel_user_id(child->kernel),
        .user_time = (int64_t)(time.user / NANOSECONDS_PER_TICK),
        .system_time = (int64_t)(time.system / NANOSECONDS_PER_TICK),
    };
    if (child->family.is_zombie) {
        info.code = child->end.signal ? CLD_KILLED : CLD_EXITED;
        info.status = child->end.signal ? child->end.signal : child->end.status;
    }
    return info;
}

void children_release_parent(struct process *process)
{
    process->family.holds_parent = false;
    wait_queue_wake(&process->family.departures);
}

static void tell_parent(const struct process *child, int signal)
{
    struct process *parent = child->family.parent;
    struct signal_info info = children_describe(child);
    info.number = signal;
    wait_queue_wake(&parent->family.child_changes);
    if (signal && !(signal == SIGCHLD && signal_action_of(parent, SIGCHLD)->handler == SIGNAL_IGNORE))
        signal_send_to_process(parent, &info);
}

void children_note_job_change(struct process *process, int signal)
{
    const struct process *parent = process->family.parent;
    process->family.job_change = signal;
    host_program_signal(process, signal);
    if (parent)
        tell_parent(process, signal_action_of(parent, SIGCHLD)->flags & SA_NOCLDSTOP ? 0 : SIGCHLD);
}

/* It is freed at once unless its parent may want to wait for it. */
static void report_zombie(struct process *zombie)
{
    const struct process *parent = zombie->family.parent;
    bool is_wanted = parent;
    if (parent) {
        const struct signal_action *action = signal_action_of(parent, SIGCHLD);
        is_wanted = zombie->family.exit_signal != SIGCHLD ||
                    (action->handler != SIGNAL_IGNORE && !(action->flags & SA_NOCLDWAIT));
        tell_parent(zombie, zombie->family.exit_signal);
    }
    if (!is_wanted)
        process_free(zombie);
}

static void pass_on(struct process *orphan, const struct process *old_parent)
{
    struct process *adopter = old_parent->family.parent;
    while (adopter && (!adopter->family.adopts_orphans || adopter->has_ended))
        adopter = adopter->family.parent;

    list_remove(&orphan->family.sibling);
    orphan->family.parent = adopter;
    orphan->family.exit_signal = SIGCHLD;
    orphan->parent_id = adopter ? adopter->id : INIT_ID;
    if (adopter)
        list_append(&adopter->family.children, &orphan->family.sibling);

    if (orphan->family.parent_death_signal) {
        struct signal_info info = { .number = orphan->family.parent_death_signal, .process_id = old_parent->id };
        signal_send_to_process(orphan, &info);
    }
    if (orphan->group_id != old_parent->group_id && orphan->session_id == old_parent->session_id)
        groups_hang_up_if_stranded(orphan->kernel, orphan->group_id);
    if (orphan->family.is_zombie)
        report_zombie(orphan);
}

void children_bury(struct process *process)
{
    const struct process *parent = process->family.parent;

    host_program_end(process);
    job_control_note_exit(process);
    while (process->family.children.first)
        pass_on(CONTAINER_OF(process->family.children.first, struct process, family.sibling), process);
    process_release(process);
    if (parent && parent->group_id != process->group_id && parent->session_id == process->session_id)
        groups_hang_up_if_stranded(process->kernel, process->group_id);

    process->family.is_zombie = true;
    children_release_parent(process);
    report_zombie(process);
}

void children_forget(struct process *process)
{
    host_program_end(process);
    list_remove(&process->family.sibling);
    while (process->family.children.first) {
        struct family *child = CONTAINER_OF(process->family.children.first, struct family, sibling);
        list_remove(&child->sibling);
        child->parent = NULL;
    }
}
