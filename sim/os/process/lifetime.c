#include "sim/os/process/lifetime.h"

#include "sim/linux/process/futex.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/memory/objects.h"
#include "sim/os/time/clock.h"
#include "sim/os/time/kernel_time.h"
#include "sim/posix/io/unflushed.h"
#include "sim/posix/process/children.h"

static void set_id(struct thread *thread, pid_t id)
{
    thread->id = id;
    kernel_id_entry(kernel_of(thread), id)->thread = thread;
}

struct thread *thread_allocate(struct process *process, pid_t id)
{
    struct thread *thread = NEW(struct thread);
    thread->process = process;
    set_id(thread, id);
    *ARRAY_PUSH(&process->threads) = thread;
    process->kernel->thread_count++;
    return thread;
}

bool thread_has_room(const struct process *process)
{
    const struct kernel *kernel = process->kernel;
    return kernel->thread_count + kernel->zombie_count < MIN(process->limits[RLIMIT_NPROC].rlim_cur, MAX_THREADS);
}

static void show_to_engine(struct kernel *kernel, struct address_space *space)
{
    space->engine = kernel->engine;
    space->code = engine_add_space(kernel->engine, &space->layout.functions);
    objects_tell_engine(space);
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
        census_add(thread);
    if (thread->state == THREAD_NEW && creator)
        kernel_time_charge(creator, creator->process->space == space ? WORK_THREAD : WORK_FORK);
    thread->code =
        engine_fork_thread(kernel->engine, space->code, thread->cpu, thread->number, parent ? parent->code : NULL);
    if (thread->state == THREAD_NEW)
        scheduler_make_ready(thread);
}

static void stop_running_code(struct thread *thread)
{
    struct kernel *kernel = kernel_of(thread);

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
    list_remove(&thread->futex.link);
    list_remove(&thread->link);
    ARRAY_REMOVE_POINTER(&thread->process->threads, thread);
    kernel_id_entry(kernel, thread->id)->thread = NULL;
    kernel->thread_count--;
    thread->state = THREAD_ENDED;
}

static void end_thread(struct thread *thread)
{
    clock_charge_host_time(kernel_of(thread));
    if (thread->state != THREAD_NEW)
        census_update(thread);
    withdraw(thread);
    futex_release_all(thread);
    list_append(&kernel_of(thread)->scheduler.ended_threads, &thread->link);
}

void thread_leave_program(struct thread *thread)
{
    struct process *process = thread->process;

    kernel_time_charge(thread, WORK_EXEC);
    unflushed_show(process, false);
    for (size_t i = process->threads.count; i-- > 0;)
        if (process->threads.items[i] != thread)
            end_thread(process->threads.items[i]);
    futex_release_all(thread);
    stop_running_code(thread);
    kernel_id_entry(process->kernel, thread->id)->thread = NULL;
    set_id(thread, process->id);
}

void thread_exit(struct thread *thread, int status)
{
    struct process *process = thread->process;

    if (process->threads.count == 1) {
        process_finish(process, (struct process_end){ .status = status });
        return;
    }
    end_thread(thread);
    signal_offer_again(process);
}

void process_finish(struct process *process, struct process_end end)
{
    struct kernel *kernel = process->kernel;
    if (process->has_ended)
        return;

    unflushed_show(process, end.signal != 0);
    missing_library_explain(process, end.status);
    process->has_ended = true;
    process->end = end;
    kernel->zombie_count++;
    while (process->threads.count > 0)
        end_thread(process->threads.items[process->threads.count - 1]);
    list_append(&kernel->scheduler.ended_processes, &process->link);
    if (process->id == kernel->first_id) {
        kernel->first_end = end;
        kernel->first_end_time = clock_uptime(kernel);
    }
}

void thread_free(struct thread *thread)
{
    struct scheduler *scheduler = &kernel_of(thread)->scheduler;

    if (thread->state != THREAD_ENDED)
        withdraw(thread);
    if (scheduler->current == thread)
        scheduler->current = NULL;
    list_remove(&thread->link);
    syscall_abandon(thread);
    signal_queue_free(kernel_of(thread), &thread->signals.pending);
    ARRAY_FREE(&thread->wait.entries);
    free(thread->cpu);
    free(thread);
}

/* Burying one process may end others, and their threads must go first. */
void threads_clear_away(struct kernel *kernel)
{
    struct scheduler *scheduler = &kernel->scheduler;

    while (scheduler->ended_threads.first || scheduler->ended_processes.first) {
        if (scheduler->ended_threads.first) {
            thread_free(CONTAINER_OF(list_take_first(&scheduler->ended_threads), struct thread, link));
        } else {
            struct process *process = CONTAINER_OF(list_take_first(&scheduler->ended_processes), struct process, link);
            children_bury(process);
        }
    }
}
