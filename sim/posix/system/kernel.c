/* Joins the parts of sim/posix to the kernel's life and to the scheduler. */
#include "sim/posix/system/kernel.h"

#include "sim/posix/base/credentials.h"
#include "sim/posix/call/call.h"
#include "sim/posix/disk/claims.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/disk/mounts.h"
#include "sim/posix/file/changes.h"
#include "sim/posix/fs/adopt.h"
#include "sim/posix/inet/ports.h"
#include "sim/posix/io/unflushed.h"
#include "sim/posix/ipc/named_queues.h"
#include "sim/posix/ipc/objects.h"
#include "sim/posix/ipc/semaphores.h"
#include "sim/posix/ipc/sleeper.h"
#include "sim/posix/path/layered.h"
#include "sim/posix/path/missing_library.h"
#include "sim/posix/process/children.h"
#include "sim/posix/process/exit.h"
#include "sim/posix/signal/deliver.h"
#include "sim/posix/signal/interval_timer.h"
#include "sim/posix/signal/queue.h"
#include "sim/posix/signal/send.h"
#include "sim/posix/tty/job_control.h"

bool posix_init(struct kernel *kernel, const struct posix_operations *operations, struct error *err)
{
    struct posix_kernel *posix = posix_kernel(kernel);

    posix->operations = operations;
    posix->first_credentials = credentials_create(kernel);
    posix->adopt_host_fd = host_file_adopt;
    posix->inodes = inodes_create();
    posix->claims = claims_create();
    posix->mounts = mounts_create(kernel->options, err);
    if (!posix->mounts)
        return false;
    layered_start(kernel);
    return true;
}

void posix_deliver_pending(struct thread *thread)
{
    interval_timers_check(thread->process);
    signal_deliver(thread);
}

bool posix_is_interrupted(struct thread *thread)
{
    return signal_awaits_handler(thread) != NULL;
}

void posix_process_ending(struct process *process, const struct process_end *end)
{
    unflushed_show(process, !end || end->signal != 0);
    if (end)
        missing_library_explain(process, end->status);
    if (end)
        semaphores_undo(process);
}

void posix_free_thread(struct thread *thread)
{
    call_release(thread);
    sleeper_leave(thread);
    credentials_release(posix_thread(thread)->credentials);
    signal_queue_free(kernel_of(thread), &thread_signals(thread)->pending);
}

void posix_free_process(struct process *process)
{
    children_forget(process);
    process_release(process);
    credentials_release(posix_process(process)->credentials);
}

void posix_free_kernel(struct kernel *kernel)
{
    struct posix_kernel *posix = posix_kernel(kernel);

    changes_free(kernel);
    ipc_free_all(kernel);
    named_queues_free(kernel);
    credentials_release(posix->first_credentials);
    job_control_free(kernel);
    if (posix->handed_program)
        file_release(posix->handed_program);
    ports_free(kernel);
    ARRAY_FREE(&posix->locked_files);
    if (posix->mounts)
        mounts_destroy(posix->mounts);
    inodes_destroy(posix->inodes);
    claims_destroy(posix->claims);
}

void posix_describe_thread(const struct thread *thread, struct platform_thread *description)
{
    const struct start_record *start = &posix_process(thread->process)->start;

    description->auxiliary_vector = start->auxiliary;
    description->auxiliary_vector_size = start->auxiliary_size;
}
