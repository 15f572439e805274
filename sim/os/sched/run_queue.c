/* Draws time slices, and switches from thread to thread. */
#include "sim/os/sched/run_queue.h"

#include "sim/os/base/random.h"
#include "sim/os/time/clock.h"

enum {
    SLICES_PER_DOUBLING = 16,
    MOST_DOUBLINGS = 4, /* Slices then last up to a few milliseconds, as Linux's do. */
    MOST_BUSY_SLICES = MOST_DOUBLINGS * SLICES_PER_DOUBLING,
    SLICES_BEFORE_PROBES = SLICES_PER_DOUBLING / 2,
    PROBE_CYCLES = 1024,
    MOST_CHANGED_BY_SPINNING = 4, /* A counter, the value that it polls, and what a call to an atomic helper uses. */
};

static unsigned doublings(const struct scheduler *scheduler)
{
    return scheduler->growth.busy_slices / SLICES_PER_DOUBLING;
}

/* This shortens the slice that is under way too. */
static void return_to_short_slices(struct scheduler *scheduler)
{
    scheduler->slice_left >>= doublings(scheduler);
    scheduler->growth.busy_slices = 0;
    scheduler->growth.is_probing = false;
}

/* Records the thread's general registers, and gives how many differ from those recorded before. */
static unsigned record_registers(struct slice_growth *growth, const struct thread *thread)
{
    const struct arch *arch = thread->cpu->guest->arch;
    unsigned changed = 0;

    for (unsigned i = 0; i < MIN(arch->register_count, MAX_GENERAL_REGISTERS); i++) {
        uint64_t value = cpu_get_word(thread->cpu, arch_register(arch, i));
        changed += value != growth->registers[i];
        growth->registers[i] = value;
    }
    return changed;
}

/* The thread's slice has run out. This either counts it, or first lengthens it by a probe. */
static void count_busy_slice(struct scheduler *scheduler, const struct thread *thread)
{
    struct slice_growth *growth = &scheduler->growth;

    if (!growth->is_probing && growth->busy_slices >= SLICES_BEFORE_PROBES) {
        record_registers(growth, thread);
        growth->is_probing = true;
        scheduler->slice_left = PROBE_CYCLES;
    } else if (growth->is_probing && record_registers(growth, thread) <= MOST_CHANGED_BY_SPINNING) {
        growth->busy_slices /= 2;
    } else if (growth->busy_slices < MOST_BUSY_SLICES) {
        growth->busy_slices++;
    }
}

/* A slice's length in cycles. The random number's upper half chooses a power of two, and its lower half adds to it. */
static uint64_t draw_slice(struct scheduler *scheduler)
{
    uint64_t random = random_next(&scheduler->random_state);
    unsigned width = SHORTEST_SLICE_BITS + (random >> 32) % SLICE_DOUBLINGS + doublings(scheduler);
    return (uint64_t)1 << width | (random & low_mask(width));
}

void run_queue_add(struct thread *thread)
{
    struct scheduler *scheduler = &kernel_of(thread)->scheduler;

    return_to_short_slices(scheduler);
    thread->state = THREAD_READY;
    list_append(&scheduler->ready, &thread->link);
}

void run_queue_end_slice(struct kernel *kernel)
{
    return_to_short_slices(&kernel->scheduler);
    kernel->scheduler.slice_left = 0;
}

static void begin_slice(struct scheduler *scheduler, struct thread *thread)
{
    scheduler->slice_left = draw_slice(scheduler);
    scheduler->growth.is_probing = false;
    if (thread == scheduler->current)
        return;

    clock_charge_host_time(kernel_of(thread));
    scheduler->current = thread;
    scheduler->last_stop = (struct engine_stop){ .event = CPU_EVENT_NONE };
    thread->cpu->guest->arch->clear_exclusive(thread->cpu);
    kernel_of(thread)->system->switch_to(thread);
}

struct thread *run_queue_pick(struct scheduler *scheduler)
{
    struct thread *thread = scheduler->current;

    /* The current thread is in no list while it has the processor. If it has parked and been woken, it is queued. */
    if (thread && thread->state == THREAD_READY && !thread->link.list) {
        if (scheduler->slice_left == 0)
            count_busy_slice(scheduler, thread);
        if (scheduler->slice_left > 0 && !thread_is_stopped(thread))
            return thread;
        list_append(&scheduler->ready, &thread->link);
    }
    while (scheduler->ready.first) {
        thread = CONTAINER_OF(scheduler->ready.first, struct thread, link);
        list_remove(&thread->link);
        if (!thread_is_stopped(thread)) {
            begin_slice(scheduler, thread);
            return thread;
        }
        thread->state = THREAD_SUSPENDED;
    }
    return NULL;
}
