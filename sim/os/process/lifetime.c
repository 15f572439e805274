/* Enters threads and processes in the engine, the run queue and the table of IDs, and takes them out again. */
#include "sim/os/process/lifetime.h"

#include "sim/os/base/ids.h"
#include "sim/os/memory/data.h"
#include "sim/os/memory/objects.h"
#include "sim/os/memory/space.h"
#include "sim/os/process/records.h"
#include "sim/os/sched/run_queue.h"
#include "sim/os/sched/wait.h"
#include "sim/os/time/clock.h"
#include "sim/os/time/kernel_time.h"
#include "support/base/alloc.h"

static void set_id(struct thread *thread, pid_t id)
{
    thread->id = id;
    kernel_id_entry(kernel_of(thread), id)->thread = thread;
}

struct thread *thread_allocate(struct process *process, pid_t id)
{
    struct thread *thread = alloc_zeroed(1, process->kernel->system->thread_size);
    thread->process = process;
    set_id(thread, id);
    *ARRAY_PUSH(&process->threads) = thread;
    process->kernel->thread_count++;
    return thread;
}

struct thread *thread_copy(const struct thread *parent, struct process *process, pid_t id)
{
    struct thread *thread = thread_allocate(process, id);

    thread->cpu = alloc_copy(parent->cpu, process->guest->arch->state_size);
    thread->cpu->memory = process->space->memory;
    memcpy(thread->name, parent->name, sizeof thread->name);
    return thread;
}

static void show_to_engine(struct kernel *kernel, struct address_space *space)
{
    space->engine = kernel->engine;
    space->code = engine_add_space(kernel->engine, &space->layout.functions);
    objects_tell_engine(space);
    data_tell_engine(space, kernel->options->data);
    /* A forked space's code may differ from its files. It shares only the translations that its parent does. */
    if (space->is_forked)
        return;
    AREAS_FOR_EACH (area, &space->files)
        objects_share_code(space, area);
}

void thread_start(struct thread *thread, const struct thread *parent)
{
    struct kernel *kernel = kernel_of(thread);
    struct address_space *space = thread->process->space;
    struct thread *creator = kernel->scheduler.current;

    if (!space->code)
        show_to_engine(kernel, space);
    if (thread->state == THREAD_NEW)
        records_add_thread(thread);
    /* The creator pays for starting a thread or a process. Nobody pays for the run's first thread. */
    if (thread->state == THREAD_NEW && creator)
        kernel_time_charge(creator, creator->process->space == space ? WORK_THREAD : WORK_FORK);
    thread->code =
        engine_fork_thread(kernel->engine, space->code, thread->cpu, thread->number, parent ? parent->code : NULL);
    if (thread->state == THREAD_NEW)
        run_queue_add(thread);
}

/* Ends the engine's record of the thread, and forgets why the thread last left the engine. */
static void stop_running_code(struct thread *thread)
{
    struct kernel *kernel = kernel_of(thread);

    data_drop_thread(thread);
    if (thread->code)
        engine_end_thread(kernel->engine, thread->code);
    thread->code = NULL;
    if (thread == kernel->scheduler.current)
        kernel->scheduler.last_stop = (struct engine_stop){ .event = CPU_EVENT_NONE };
}

/* Takes the thread out of everything that could find it. */
static void withdraw(struct thread *thread)
{
    struct kernel *kernel = kernel_of(thread);

    stop_running_code(thread);
    wait_cancel(thread);

    list_remove(&thread->link);
    ARRAY_REMOVE_POINTER(&thread->process->threads, thread);
    kernel_id_entry(kernel, thread->id)->thread = NULL;
    kernel->thread_count--;
    thread->state = THREAD_ENDED;
}

void thread_end(struct thread *thread)
{
    clock_charge_host_time(kernel_of(thread));
    if (thread->state != THREAD_NEW)
        records_update(thread);
    withdraw(thread);
    kernel_of(thread)->system->thread_leaving(thread);
    list_append(&kernel_of(thread)->scheduler.ended_threads, &thread->link);
}

void thread_leave_program(struct thread *thread)
{
    struct process *process = thread->process;

    for (size_t i = process->threads.count; i-- > 0;)
        if (process->threads.items[i] != thread)
            thread_end(process->threads.items[i]);
    process->kernel->system->thread_leaving(thread);
    stop_running_code(thread);
    kernel_id_entry(process->kernel, thread->id)->thread = NULL;
    /* As with execve, the surviving thread becomes the process's first thread. */
    set_id(thread, process->id);
}

void thread_free(struct thread *thread)
{
    struct scheduler *scheduler = &kernel_of(thread)->scheduler;

    if (thread->state != THREAD_ENDED)
        withdraw(thread);
    if (scheduler->current == thread)
        scheduler->current = NULL;
    list_remove(&thread->link);
    kernel_of(thread)->system->free_thread(thread);
    ARRAY_FREE(&thread->wait.entries);
    free(thread->cpu);
    free(thread);
}

struct process *process_allocate(struct kernel *kernel)
{
    struct process *process = alloc_zeroed(1, kernel->system->process_size);
    process->kernel = kernel;
    process->id = kernel_new_id(kernel);
    kernel_id_entry(kernel, process->id)->process = process;
    *ARRAY_PUSH(&kernel->processes) = process;
    return process;
}

void process_finish(struct process *process, struct process_end end)
{
    struct kernel *kernel = process->kernel;
    if (process->has_ended)
        return;

    kernel->system->process_ending(process, &end);
    process->has_ended = true;
    process->end = end;
    kernel->ended_process_count++;
    while (process->threads.count > 0)
        thread_end(process->threads.items[process->threads.count - 1]);
    list_append(&kernel->scheduler.ended_processes, &process->link);
    if (process->id == kernel->first_id) {
        kernel->first_end = end;
        kernel->first_end_time = clock_uptime(kernel);
    }
}

void process_free(struct process *process)
{
    struct kernel *kernel = process->kernel;

    while (process->threads.count > 0)
        thread_free(process->threads.items[process->threads.count - 1]);
    ARRAY_FREE(&process->threads);
    kernel->system->free_process(process);
    space_release(process->space);
    list_remove(&process->link);
    kernel->ended_process_count -= process->has_ended;
    kernel_id_entry(kernel, process->id)->process = NULL;
    ARRAY_REMOVE_POINTER(&kernel->processes, process);
    free(process->executable);
    free(process);
}

/*
 * process_ended needs its process's threads to have been freed, and may itself end more processes. So each turn frees
 * an ended thread if there is one, and only otherwise takes a process.
 */
void lifetime_clean_up(struct kernel *kernel)
{
    struct scheduler *scheduler = &kernel->scheduler;

    while (scheduler->ended_threads.first || scheduler->ended_processes.first) {
        if (scheduler->ended_threads.first) {
            thread_free(CONTAINER_OF(list_take_first(&scheduler->ended_threads), struct thread, link));
        } else {
            struct process *process = CONTAINER_OF(list_take_first(&scheduler->ended_processes), struct process, link);
            kernel->system->process_ended(process);
        }
    }
}
