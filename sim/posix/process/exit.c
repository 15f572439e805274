/* Counts and ends threads by POSIX's rules. */
#include "sim/posix/process/exit.h"

#include "sim/os/memory/space.h"
#include "sim/os/process/lifetime.h"
#include "sim/posix/base/state.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/path/missing_library.h"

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
    signals_release(process);
    missing_library_forget(process);
}
