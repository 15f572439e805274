/* Masks, and the steps into and out of a handler. */
#include "sim/posix/signal/deliver.h"

#include "sim/os/abi/marshal.h"
#include "sim/os/process/postmortem.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/base/operations.h"
#include "sim/posix/signal/actions.h"
#include "sim/posix/signal/queue.h"
#include "sim/posix/signal/send.h"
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

uint64_t signal_mask_to_save(const struct thread *thread)
{
    return thread_signals(thread)->has_saved_mask ? thread_signals(thread)->saved_mask
                                                  : thread_signals(thread)->blocked;
}

/*
 * A frame could not be written for `signal`, or read back if that is 0. The thread gets SIGSEGV, or dies if it was
 * SIGSEGV's own frame that failed.
 */
static void refuse_frame(struct thread *thread, int signal)
{
    if (signal == SIGSEGV)
        postmortem_kill(thread, SIGSEGV);
    else
        signal_force(thread, &(struct signal_info){ .number = SIGSEGV, .code = SI_KERNEL });
}

void signal_enter_handler(struct thread *thread, const struct signal_info *info)
{
    struct signal_action *action = signal_action_of(thread->process, info->number);
    struct handler_call call = {
        .info = *info,
        .action = *action,
        .wants_info = action->flags & SA_SIGINFO,
        .stack_top = signal_stack_top(thread, action->flags),
    };
    struct interruption interruption = {
        .location = thread->cpu->location,
        .stack_pointer = thread_stack_pointer(thread),
    };

    if (action->flags & SA_RESETHAND)
        action->handler = SIGNAL_DEFAULT;
    interruption.restorer = posix_operations_of(kernel_of(thread))->push_signal_frame(thread, &call);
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

    if (thread->is_traced)
        return;
    while (signal_awaits_handler(thread) && signal_take(thread, ~thread_signals(thread)->blocked, &info))
        signal_enter_handler(thread, &info);
    signal_restore_mask(thread);
}

void signal_return(struct thread *thread, bool is_frame_valid)
{
    if (!is_frame_valid) {
        refuse_frame(thread, 0);
        return;
    }
    thread->cpu->guest->arch->clear_exclusive(thread->cpu);
    if (thread->state != THREAD_ENDED)
        engine_leave_handler(kernel_of(thread)->engine, thread->code);
}

void signal_raise(struct thread *thread, const struct signal_info *info)
{
    signal_force(thread, info);
    signal_deliver(thread);
}

int signal_await(struct thread *thread, uint64_t set, uint64_t duration, struct signal_info *info)
{
    set &= ~SIGNALS_UNBLOCKABLE;
    thread_signals(thread)->awaited = 0;
    if (signal_take(thread, set, info))
        return 0;

    uint64_t deadline = wait_deadline(thread, duration);
    int result = wait_is_over(thread, deadline) ? -EAGAIN : wait_park(thread, deadline, WAIT_FOR_SIGNAL);
    if (result == -EPARKED)
        thread_signals(thread)->awaited = set;
    return result;
}
