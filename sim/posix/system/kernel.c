#include "sim/os/base/kernel.h"

#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "sim/linux/syscall/row.h"
#include "sim/os/process/lifetime.h"
#include "sim/posix/disk/claims.h"
#include "sim/posix/disk/inodes.h"
#include "sim/posix/disk/mounts.h"
#include "sim/posix/io/job_control.h"
#include "sim/posix/io/unflushed.h"
#include "sim/posix/memory/system_v.h"
#include "sim/posix/path/layered.h"

/* Each guest file takes a host descriptor, and the guest's limit must be the one that it meets. */
static void prepare_host(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    signal(SIGPIPE, SIG_IGN); /* A closed pipe ends the guest; we still have its profile to write. */
    signal(SIGCHLD, SIG_DFL); /* If we were started with it ignored, a host program's status would be lost. */
}

struct kernel *kernel_create(const struct program_options *options, struct engine *engine, unsigned mhz,
                             struct error *err)
{
    struct mounts *mounts = mounts_create(options, err);
    if (!mounts)
        return NULL;
    prepare_host();

    struct kernel *kernel = NEW(struct kernel);
    kernel->options = options;
    kernel->repeatable = options->repeatable;
    kernel->strace = options->strace;
    kernel->progress = options->progress;
    kernel->release = options->kernel_release;
    kernel->warn = options->warn;
    kernel->syscalls = syscall_index_create();
    kernel->mounts = mounts;
    kernel->layer = options->layer;
    layered_start(kernel);
    kernel->inodes = inodes_create();
    kernel->claims = claims_create();
    kernel->engine = engine;
    kernel->first_id = options->repeatable ? VIRTUAL_PARENT_ID + 1 : getpid();
    kernel->first_end_time = TIME_NEVER;
    kernel->mhz = mhz;
    kernel->random_state = options->seed;
    kernel->scheduler.random_state = ~options->seed;
    return kernel;
}

void kernel_destroy(struct kernel *kernel)
{
    semihosting_destroy(kernel->semihosting);

    /* Threads go first, so that closing a file finds none to wake. */
    ARRAY_FOR_EACH (process, &kernel->processes) {
        if (!(*process)->has_ended)
            unflushed_show(*process, true);
        while ((*process)->threads.count > 0)
            thread_free((*process)->threads.items[(*process)->threads.count - 1]);
    }
    while (kernel->processes.count > 0)
        process_free(kernel->processes.items[kernel->processes.count - 1]);

    system_v_free(kernel);
    job_control_free(kernel);
    ARRAY_FREE(&kernel->locked_files);
    ARRAY_FREE(&kernel->ids);
    census_free(&kernel->census);
    ARRAY_FREE(&kernel->scheduler.timers.timers);
    free(kernel->crash_report);
    ARRAY_FOR_EACH (warning, &kernel->warnings)
        free(*warning);
    ARRAY_FREE(&kernel->warnings);
    ARRAY_FOR_EACH (input, &kernel->outside_inputs)
        free(*input);
    ARRAY_FREE(&kernel->outside_inputs);
    ARRAY_FREE(&kernel->processes);
    syscall_index_destroy(kernel->syscalls);
    mounts_destroy(kernel->mounts);
    inodes_destroy(kernel->inodes);
    claims_destroy(kernel->claims);
    free(kernel);
}

void kernel_warn(struct kernel *kernel, const char *format, ...)
{
    enum {
        MAX_WARNINGS = 100, /* A guest that tries every number must not flood the terminal. */
    };
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    ARRAY_FOR_EACH (warning, &kernel->warnings)
        if (strcmp(*warning, message) == 0)
            return;
    if (kernel->warn && kernel->warnings.count < MAX_WARNINGS) {
        *ARRAY_PUSH(&kernel->warnings) = alloc_string(message);
        kernel->warn(message);
    }
}

void kernel_note_outside_input(struct kernel *kernel, const char *what)
{
    ARRAY_FOR_EACH (input, &kernel->outside_inputs)
        if (strcmp(*input, what) == 0)
            return;
    *ARRAY_PUSH(&kernel->outside_inputs) = alloc_string(what);
}

/* SplitMix64 (Steele, Lea and Flood), for which every seed is a good one. */
uint64_t random_next(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

void kernel_random(struct kernel *kernel, void *bytes, size_t size)
{
    if (!kernel->repeatable) {
        arc4random_buf(bytes, size);
        return;
    }
    for (size_t done = 0; done < size; done += sizeof(uint64_t))
        write_uint((uint8_t *)bytes + done, MIN(size - done, sizeof(uint64_t)), false,
                   random_next(&kernel->random_state));
}

pid_t kernel_new_id(struct kernel *kernel)
{
    (void)ARRAY_PUSH(&kernel->ids);
    return kernel->first_id + (pid_t)kernel->ids.count - 1;
}

struct id_entry *kernel_id_entry(const struct kernel *kernel, pid_t id)
{
    size_t index = (size_t)id - kernel->first_id;
    return index < kernel->ids.count ? &kernel->ids.items[index] : NULL;
}

struct process *kernel_find_process(struct thread *thread, pid_t id)
{
    const struct id_entry *entry = kernel_id_entry(kernel_of(thread), id == 0 ? thread->process->id : id);
    if (!entry)
        return NULL;
    return entry->thread ? entry->thread->process : entry->process;
}

struct thread *kernel_find_thread(struct thread *thread, pid_t id)
{
    const struct id_entry *entry = kernel_id_entry(kernel_of(thread), id == 0 ? thread->id : id);
    return entry ? entry->thread : NULL;
}

uid_t kernel_user_id(const struct kernel *kernel)
{
    return kernel->repeatable ? VIRTUAL_USER_ID : geteuid();
}

gid_t kernel_group_id(const struct kernel *kernel)
{
    return kernel->repeatable ? VIRTUAL_USER_ID : getegid();
}
