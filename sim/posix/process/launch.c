#include "sim/os/base/kernel.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/linux/syscall/row.h"
#include "sim/os/memory/space.h"
#include "sim/os/process/lifetime.h"
#include "sim/posix/disk/mounts.h"
#include "sim/posix/exec/load.h"
#include "sim/posix/fs/open.h"
#include "sim/posix/process/children.h"
#include "sim/posix/process/resource_limits.h"
#include "sim/posix/signal/from_host.h"

struct process *process_allocate(struct kernel *kernel)
{
    struct process *process = NEW(struct process);
    process->kernel = kernel;
    process->id = kernel_new_id(kernel);
    kernel_id_entry(kernel, process->id)->process = process;
    *ARRAY_PUSH(&kernel->processes) = process;
    return process;
}

void process_release(struct process *process)
{
    descriptors_release(process->descriptors); /* Closing a perf map may still name code in the space. */
    process->descriptors = NULL;
    space_release(process->space);
    process->space = NULL;
    if (process->context && --process->context->references == 0) {
        file_release(process->context->directory);
        free(process->context);
    }
    process->context = NULL;
    signals_release(process);
}

void process_free(struct process *process)
{
    struct kernel *kernel = process->kernel;

    while (process->threads.count > 0)
        thread_free(process->threads.items[process->threads.count - 1]);
    ARRAY_FREE(&process->threads);
    children_forget(process);
    process_release(process);
    list_remove(&process->link);
    kernel->zombie_count -= process->has_ended;
    kernel_id_entry(kernel, process->id)->process = NULL;
    ARRAY_REMOVE_POINTER(&kernel->processes, process);
    free(process->executable);
    free(process);
}

uint64_t thread_stack_pointer(const struct thread *thread)
{
    return cpu_get_word(thread->cpu, thread->cpu->guest->arch->stack_pointer);
}

uint64_t thread_register(const struct thread *thread, unsigned number)
{
    return cpu_get_word(thread->cpu, arch_register(thread->cpu->guest->arch, number));
}

void thread_set_register(struct thread *thread, unsigned number, uint64_t value)
{
    cpu_set_word(thread->cpu, arch_register(thread->cpu->guest->arch, number), value);
}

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
    process->group_id = kernel->repeatable ? process->id : getpgrp();
    process->session_id = kernel->repeatable ? VIRTUAL_PARENT_ID : getsid(0);
    limits_inherit(process);
    signals_fork(process, NULL, 0);

    process->descriptors = descriptors_create();
    host_file_inherit_descriptors(process);

    process->context = NEW(struct file_context);
    process->context->references = 1;
    process->context->umask = host_umask();
    process->context->directory = host_file_start_directory(kernel);
}

bool process_launch(struct kernel *kernel, const struct guest *guest, struct image *image,
                    const struct program_options *options, struct error *err)
{
    struct process *process = process_allocate(kernel);
    process->guest = guest;
    inherit(process);
    if (options->stack_size > 0)
        process->limits[RLIMIT_STACK] = (struct rlimit){ options->stack_size, RLIM_INFINITY };

    ARRAY(char *) arguments = { 0 };
    *ARRAY_PUSH(&arguments) = options->first_argument ? (char *)options->first_argument : kernel->mounts->program_name;
    for (char *const *argument = options->arguments; argument && *argument; argument++)
        *ARRAY_PUSH(&arguments) = *argument;
    *ARRAY_PUSH(&arguments) = NULL;

    struct exec_request request = {
        .image = image,
        .executable = kernel->mounts->executable,
        .path = kernel->mounts->program_name,
        .arguments = arguments.items,
        .environment = options->environment,
    };
    struct thread *thread = thread_allocate(process, process->id);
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
