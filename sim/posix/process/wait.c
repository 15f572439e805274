/* Searches the children for a change, and frees a zombie that has been waited for. */
#include "sim/posix/process/wait.h"

#include "sim/os/process/lifetime.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/base/state.h"
#include "sim/posix/base/usage.h"
#include "sim/posix/process/children.h"
#include "sim/posix/signal/info.h"

static bool matches_id(const struct child_search *search, pid_t id, pid_t group_id)
{
    return search->kind == P_ALL || search->id == (search->kind == P_PID ? id : group_id);
}

/* A tracer learns of its own child's stops from the traced thread alone. */
static bool is_traced_by_parent(const struct process *child)
{
    const struct tracee *tracee = posix_thread(child->threads.items[0])->tracee;

    return tracee && tracee->tracer == family_of(child)->parent;
}

static bool matches(const struct child_search *search, const struct process *child)
{
    if (family_of(child)->exit_signal == SIGCHLD ? search->skips_ordinary : !search->takes_unusual)
        return false;
    return matches_id(search, child->id, family_of(child)->group_id);
}

static bool has_change(const struct child_search *search, const struct process *child)
{
    if (child->has_ended)
        return family_of(child)->is_zombie && (search->options & WEXITED);

    int change = family_of(child)->job_change;
    if (change != SIGCONT && is_traced_by_parent(child))
        return false;
    return change && (search->options & (change == SIGCONT ? WCONTINUED : WSTOPPED));
}

static void take_change(struct process *child, uint32_t options, struct signal_info *info, struct rusage *usage)
{
    struct processor_use use = children_total_use(child), *total = &family_of(family_of(child)->parent)->children_use;
    *info = signal_info_of_child(child);
    if (usage)
        usage_report(child->kernel, &use, usage);
    if (options & WNOWAIT)
        return;
    family_of(child)->job_change = 0;
    if (family_of(child)->is_zombie) {
        processor_use_add(total, &use);
        process_free(child);
    }
}

/* A tracee's stops are reported whatever the options say. */
static bool take_tracee_change(struct tracee *tracee, uint32_t options, struct signal_info *info, struct rusage *usage)
{
    if (!tracee->change.code || (!tracee->thread && !(options & WEXITED)))
        return false;

    *info = tracee->change;
    if (usage)
        usage_report(tracee->tracer->kernel, &tracee->use, usage);
    if (options & WNOWAIT)
        return true;
    tracee->change.code = 0;
    if (!tracee->thread) {
        list_remove(&tracee->link);
        free(tracee);
    }
    return true;
}

int wait_for_child(struct thread *thread, const struct child_search *search, struct signal_info *info,
                   struct rusage *usage)
{
    struct family *family = family_of(thread->process);
    bool has_match = false;

    for (struct list_link *link = family->tracees.first; link; link = link->next) {
        struct tracee *tracee = CONTAINER_OF(link, struct tracee, link);
        if (!matches_id(search, tracee->id, tracee->group_id))
            continue;
        if (take_tracee_change(tracee, search->options, info, usage))
            return 0;
        has_match |= tracee->thread != NULL;
    }
    for (struct list_link *link = family->children.first; link; link = link->next) {
        struct process *child = sibling_at(link);
        if (!matches(search, child))
            continue;
        if (has_change(search, child)) {
            take_change(child, search->options, info, usage);
            return 0;
        }
        /* A zombie that this search does not take will never change again, so it is no reason to wait. */
        has_match |= !family_of(child)->is_zombie;
    }
    if (!has_match || (search->options & WNOHANG))
        return has_match ? 0 : -ECHILD;
    wait_on(thread, &family->child_changes);
    return wait_park(thread, TIME_NEVER, WAIT_RESTARTS);
}
