/* Makes zombies, and finds new parents for orphans. */
#include "sim/posix/process/children.h"

#include "sim/os/base/ids.h"
#include "sim/os/process/lifetime.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/exec/host_program.h"
#include "sim/posix/process/exit.h"
#include "sim/posix/signal/actions.h"
#include "sim/posix/signal/broadcast.h"
#include "sim/posix/signal/send.h"
#include "sim/posix/tty/job_control.h"

struct processor_use children_total_use(const struct process *process)
{
    struct processor_use total = process->use;

    processor_use_add(&total, &family_of(process)->children_use);
    return total;
}

void children_release_parent(struct process *process)
{
    family_of(process)->holds_parent = false;
    wait_queue_wake(&family_of(process)->departures);
}

/*
 * Tells the parent that its child has ended. The zombie is freed at once if it has no parent, or if it sends SIGCHLD
 * and the parent ignores that or has set SA_NOCLDWAIT.
 */
static void report_zombie(struct process *zombie)
{
    const struct process *parent = family_of(zombie)->parent;
    bool is_wanted = parent;
    if (parent) {
        const struct signal_action *action = signal_action_of(parent, SIGCHLD);
        is_wanted = family_of(zombie)->exit_signal != SIGCHLD ||
                    (action->handler != SIGNAL_IGNORE && !(action->flags & SA_NOCLDWAIT));
        signal_tell_parent(zombie, family_of(zombie)->exit_signal);
    }
    if (!is_wanted)
        process_free(zombie);
}

/* Gives the orphan to the nearest living ancestor that is a subreaper, or leaves it with no parent. */
static void reparent(struct process *orphan, const struct process *old_parent)
{
    struct process *adopter = family_of(old_parent)->parent;
    while (adopter && (!family_of(adopter)->adopts_orphans || adopter->has_ended))
        adopter = family_of(adopter)->parent;

    list_remove(&family_of(orphan)->sibling);
    family_of(orphan)->parent = adopter;
    family_of(orphan)->exit_signal = SIGCHLD;
    orphan->parent_id = adopter ? adopter->id : INIT_ID;
    if (adopter)
        list_append(&family_of(adopter)->children, &family_of(orphan)->sibling);

    if (family_of(orphan)->parent_death_signal) {
        struct signal_info info = { .number = family_of(orphan)->parent_death_signal, .process_id = old_parent->id };
        signal_send_to_process(orphan, &info);
    }
    /*
     * A parent in another group of the same session may have been all that kept the orphan's group from being orphaned.
     */
    if (family_of(orphan)->group_id != family_of(old_parent)->group_id &&
        family_of(orphan)->session_id == family_of(old_parent)->session_id)
        signal_hang_up_if_orphaned(orphan->kernel, family_of(orphan)->group_id);
    if (family_of(orphan)->is_zombie)
        report_zombie(orphan);
}

void children_make_zombie(struct process *process)
{
    const struct process *parent = family_of(process)->parent;

    host_program_end(process);
    job_control_on_exit(process);
    while (family_of(process)->children.first)
        reparent(sibling_at(family_of(process)->children.first), process);
    process_release(process);
    /* If its parent is in another group of the same session, the process may have been its group's last tie to that. */
    if (parent && family_of(parent)->group_id != family_of(process)->group_id &&
        family_of(parent)->session_id == family_of(process)->session_id)
        signal_hang_up_if_orphaned(process->kernel, family_of(process)->group_id);

    family_of(process)->is_zombie = true;
    children_release_parent(process);
    report_zombie(process);
}

void children_forget(struct process *process)
{
    host_program_end(process);
    list_remove(&family_of(process)->sibling);
    while (family_of(process)->children.first) {
        struct family *child = CONTAINER_OF(family_of(process)->children.first, struct family, sibling);
        list_remove(&child->sibling);
        child->parent = NULL;
    }
}
