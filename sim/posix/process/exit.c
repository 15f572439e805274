/* Ends threads, and releases a process's parts in an order that is safe. */
#include "sim/posix/process/exit.h"

#include "sim/os/memory/space.h"
#include "sim/os/process/lifetime.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/path/missing_library.h"
#include "sim/posix/signal/actions.h"
#include "sim/posix/signal/interval_timer.h"
#include "sim/posix/signal/queue.h"
#include "sim/posix/signal/send.h"

bool thread_has_room(const struct process *process)
{
    const struct kernel *kernel = process->kernel;
    return kernel->thread_count + kernel->ended_process_count <
           MIN(limits_of(process)[RLIMIT_NPROC].rlim_cur, MAX_THREADS);
}

void thread_exit(struct thread *thread, int status)
{
    struct process *process = thread->process;

    if (process->threads.count == 1) {
        process_finish(process, (struct process_end){ .status = status });
        return;
    }
    if (posix_thread(thread)->tracee)
        posix_thread(thread)->tracee->exit_status = status;
    thread_end(thread);
    signal_offer_again(process);
}

void process_release(struct process *process)
{
    descriptors_release(descriptors_of(process)); /* Closing a perf map may still name code in the space. */
    posix_process(process)->descriptors = NULL;
    space_release(process->space);
    process->space = NULL;
    if (context_of(process) && --context_of(process)->references == 0) {
        file_release(context_of(process)->directory);
        free(context_of(process));
    }
    posix_process(process)->context = NULL;

    interval_timers_delete_all(process, false);
    ARRAY_FREE(&process_signals(process)->timers);
    wait_queue_wake(&process_signals(process)->arrivals);
    signal_queue_free(process->kernel, &process_signals(process)->pending);
    signal_actions_release(process);
    missing_library_forget(process);
}
