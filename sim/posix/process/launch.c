/* Gives the first process what a shell would have, and loads its program. */
#include "sim/posix/process/launch.h"

#include "sim/host/handover.h"
#include "sim/os/process/lifetime.h"
#include "sim/posix/base/credentials.h"
#include "sim/posix/disk/mounts.h"
#include "sim/posix/exec/load.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/fs/adopt.h"
#include "sim/posix/fs/inherit.h"
#include "sim/posix/process/resource_limits.h"
#include "sim/posix/signal/actions.h"
#include "sim/posix/signal/from_host.h"
#include "support/base/alloc.h"

static mode_t host_umask(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return mask;
}

/* Gives the first process what a shell would have passed on to it. */
static void inherit(struct process *process)
{
    struct kernel *kernel = process->kernel;
    process->parent_id = kernel->repeatable ? VIRTUAL_PARENT_ID : getppid();
    family_of(process)->group_id = kernel->repeatable ? process->id : getpgrp();
    family_of(process)->session_id = kernel->repeatable ? VIRTUAL_PARENT_ID : getsid(0);
    limits_inherit(process);
    posix_process(process)->credentials = credentials_retain(posix_kernel(kernel)->first_credentials);
    signal_actions_inherit(process, NULL, ACTIONS_COPIED);

    posix_process(process)->descriptors = descriptors_create();
    inherit_descriptors(process);

    posix_process(process)->context = NEW(struct file_context);
    context_of(process)->references = 1;
    context_of(process)->umask = host_umask();
    context_of(process)->directory = inherit_start_directory(kernel);
}

/* Keeps the descriptor from the host's kernel if the program's name does not serve, so that it can run itself again. */
static void take_over_program(struct kernel *kernel, int host_fd, const struct image *image)
{
    if (image->path && access(image->path, R_OK) == 0) {
        close(host_fd);
        return;
    }
    posix_kernel(kernel)->handed_program = host_file_adopt(kernel, host_fd, O_RDONLY);
    posix_kernel(kernel)->handed_program->path = alloc_string(mounts_of(kernel)->executable);
}

bool process_launch(struct kernel *kernel, const struct guest *guest, struct image *image, struct error *err)
{
    const struct program_options *options = kernel->options;
    struct process *process = process_allocate(kernel);
    process->guest = guest;
    inherit(process);

    const struct kernel_handover *handover = options->handover;
    if (handover && handover->program_fd >= 0)
        take_over_program(kernel, handover->program_fd, image);
    if (options->stack_size > 0)
        limits_of(process)[RLIMIT_STACK] = (struct rlimit){ options->stack_size, RLIM_INFINITY };

    ARRAY(char *) arguments = { 0 };
    *ARRAY_PUSH(&arguments) =
        options->first_argument ? (char *)options->first_argument : mounts_of(kernel)->program_name;
    for (char *const *argument = options->arguments; argument && *argument; argument++)
        *ARRAY_PUSH(&arguments) = *argument;
    *ARRAY_PUSH(&arguments) = NULL;

    struct exec_request request = {
        .image = image,
        .executable = mounts_of(kernel)->executable,
        .path = handover && handover->script ? handover->script : mounts_of(kernel)->program_name,
        .arguments = arguments.items,
        .environment = options->environment,
    };
    struct thread *thread = thread_allocate(process, process->id);
    posix_thread(thread)->credentials = credentials_retain(posix_process(process)->credentials);
    struct exec_plan plan;
    int error = exec_prepare(thread, &request, &plan, err);
    ARRAY_FREE(&arguments);
    if (error < 0)
        return false;
    exec_commit(thread, &plan);
    from_host_inherit(thread);
    thread_start(thread, NULL);
    return true;
}
