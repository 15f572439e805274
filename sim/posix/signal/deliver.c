/* Acting on pending signals, and the mask that decides when. */
#include "sim/linux/frames/frame.h"
#include "sim/linux/strace/strace.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/process/postmortem.h"
#include "sim/posix/base/groups.h"
#include "sim/posix/process/children.h"
#include "sim/posix/signal/actions.h"
#include "sim/posix/signal/queue.h"
#include "sim/posix/signal/stack.h"

void signal_set_mask(struct thread *thread, uint64_t mask)
{
    uint64_t newly_blocked = mask & ~thread_signals(thread)->blocked;

    thread_signals(thread)->blocked = mask & ~SIGNALS_UNBLOCKABLE;
    if (newly_blocked & process_signals(thread->process)->pending.set)
        signal_offer_again(thread->process);
}

void signal_mask_during_call(struct thread *thread, uint64_t mask)
{
    if (!thread_signals(thread)->has_saved_mask)
        thread_signals(thread)->saved_mask = thread_signals(thread)->blocked;
    thread_signals(thread)->has_saved_mask = true;
    signal_set_mask(thread, mask);
}

void signal_restore_mask(struct thread *thread)
{
    if (thread_signals(thread)->has_saved_mask)
        signal_set_mask(thread, thread_signals(thread)->saved_mask);
    thread_signals(thread)->has_saved_mask = false;
}

/* Only SIGSTOP stops a process whose group has no shell that could continue it. */
static void stop(struct process *process, int signal)
{
    if (signal != SIGSTOP && groups_is_orphaned(process->kernel, family_of(process)->group_id))
        return;
    process->is_stopped = true;
    children_note_job_change(process, signal);
}

const struct signal_action *signal_awaits_handler(struct thread *thread)
{
    struct process *process = thread->process;
    uint64_t handled = 0;
    const struct signal_action *first = NULL;

    while (thread->state != THREAD_ENDED && !process->is_stopped) {
        uint64_t set = signal_pending(thread) & ~thread_signals(thread)->blocked & ~handled;
        if (!set)
            return first;

        const struct queued_signal *own = signal_queue_first(&thread_signals(thread)->pending, set);
        struct signal_info info = (own ? own : signal_queue_first(&process_signals(process)->pending, set))->info;
        enum signal_effect effect = signal_effect(process, info.number);
        if (effect == SIGNAL_RUNS_HANDLER) {
            handled |= signal_bit(info.number);
            first = first ? first : signal_action_of(process, info.number);
            continue;
        }

        signal_take(thread, signal_bit(info.number), &info);
        if (effect == SIGNAL_KILLS)
            postmortem_kill(thread, info.number);
        else if (effect == SIGNAL_STOPS)
            stop(process, info.number);
    }
    return NULL;
}

static void refuse_frame(struct thread *thread, int signal)
{
    if (signal == SIGSEGV)
        postmortem_kill(thread, SIGSEGV);
    else
        signal_force(thread, &(struct signal_info){ .number = SIGSEGV, .code = SI_KERNEL });
}

static void enter_handler(struct thread *thread, const struct signal_info *info)
{
    struct signal_action *action = signal_action_of(thread->process, info->number);
    struct handler_call call = {
        .info = *info,
        .action = *action,
        .wants_info = action->flags & SA_SIGINFO,
        .stack_top = signal_stack_top(thread, action->flags),
    };
    struct interruption interruption = { thread->cpu->location, thread_stack_pointer(thread), 0 };

    if (kernel_of(thread)->options->strace)
        strace_signal(thread, info);
    if (action->flags & SA_RESETHAND)
        action->handler = SIGNAL_DEFAULT;
    interruption.restorer = frame_format_of(thread->process->abi)->enter(thread, &call);
    if (!interruption.restorer) {
        refuse_frame(thread, info->number);
        return;
    }

    thread->cpu->guest->arch->clear_exclusive(thread->cpu);
    engine_enter_handler(kernel_of(thread)->engine, thread->code, interruption);
    thread_signals(thread)->has_saved_mask = false;
    uint64_t itself = action->flags & SA_NODEFER ? 0 : signal_bit(info->number);
    signal_set_mask(thread, thread_signals(thread)->blocked | action->mask | itself);
}

void signal_deliver(struct thread *thread)
{
    struct signal_info info;

    while (signal_awaits_handler(thread) && signal_take(thread, ~thread_signals(thread)->blocked, &info))
        enter_handler(thread, &info);
    signal_restore_mask(thread);
}

void signal_return(struct thread *thread, bool has_info)
{
    if (!frame_format_of(thread->process->abi)->leave(thread, has_info)) {
        refuse_frame(thread, 0);
        return;
    }
    thread->cpu->guest->arch->clear_exclusive(thread->cpu);
    if (thread->state != THREAD_ENDED)
        engine_leave_handler(kernel_of(thread)->engine, thread->code);
}
