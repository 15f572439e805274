/* Holds a parked call's files, and restarts an interrupted call. */
#include "sim/posix/call/call.h"

#include "sim/os/sched/wait.h"
#include "sim/posix/signal/deliver.h"
#include "sim/posix/signal/send.h"

void call_retain_files(struct thread *thread, const struct call_arguments *call)
{
    for (unsigned i = 0; i < CALL_MAX_PARAMETERS; i++)
        if (call->arguments[i].file)
            posix_thread(thread)->call_files[i] = file_retain(call->arguments[i].file);
}

void call_release(struct thread *thread)
{
    struct posix_thread *state = posix_thread(thread);

    /* Only a call that has parked holds files. */
    for (unsigned i = 0; i < CALL_MAX_PARAMETERS && thread->call.is_retry; i++) {
        file_release(state->call_files[i]);
        state->call_files[i] = NULL;
    }
    file_release(state->opening_fifo);
    state->opening_fifo = NULL;
    thread->call.is_under_way = thread->call.is_retry = false;
}

void call_finish(struct thread *thread, int64_t result, void (*set_result)(struct thread *thread, int64_t result))
{
    bool is_interrupted = result == -ERESTARTABLE || result == -EREPEAT || result == -EINTR;
    const struct signal_action *action = is_interrupted ? signal_awaits_handler(thread) : NULL;

    if (result == -EREPEAT || (result == -ERESTARTABLE && (!action || (action->flags & SA_RESTART))))
        thread->cpu->location = thread->call.location; /* Back to the instruction that made the call. */
    else if (result != -EKEEPREGISTERS)
        set_result(thread, result == -ERESTARTABLE ? -EINTR : result);

    /* The handler is entered at once, before another thread can take the signal. */
    if (is_interrupted)
        signal_deliver(thread);
    else
        signal_restore_mask(thread);
}
