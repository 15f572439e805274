/* Turns kinds of work into cycles, and adds them to the profile and the clock. */
#include "sim/os/time/kernel_time.h"

#include "cpu/timing/core/core.h"
#include "sim/os/time/clock.h"

enum {
    BYTES_PER_KIB = 1024,
};

static uint64_t cycles_for(const struct thread *thread, enum kernel_work work)
{
    return thread->process->guest->core->parts.kernel[work];
}

static void charge(struct thread *thread, struct kernel_cost cost)
{
    if (!thread->code) /* The system call has ended the thread. */
        return;
    engine_charge_kernel(kernel_of(thread)->engine, thread->code, &cost);
    clock_charge(thread, (struct cost){ .cycles = cost.counts[KERNEL_CYCLES] });
    thread->use.kernel_cycles += cost.counts[KERNEL_CYCLES];
    thread->process->use.kernel_cycles += cost.counts[KERNEL_CYCLES];
}

static void charge_cycles(struct thread *thread, uint64_t cycles)
{
    if (cycles > 0)
        charge(thread, (struct kernel_cost){ .counts[KERNEL_CYCLES] = cycles });
}

void kernel_time_charge_call(struct thread *thread, enum kernel_work work)
{
    uint64_t cycles = cycles_for(thread, WORK_ENTRY) + cycles_for(thread, work);

    charge(thread, (struct kernel_cost){ { [KERNEL_CYCLES] = cycles, [KERNEL_SYSCALLS] = 1 } });
}

void kernel_time_charge_many(struct thread *thread, enum kernel_work work, uint64_t count)
{
    charge_cycles(thread, count * cycles_for(thread, work));
}

void kernel_time_charge_bytes(struct thread *thread, uint64_t count)
{
    charge_cycles(thread, count * cycles_for(thread, WORK_COPY_KIB) / BYTES_PER_KIB);
}

void kernel_time_charge(struct thread *thread, enum kernel_work work)
{
    struct kernel_cost cost = { .counts[KERNEL_CYCLES] = cycles_for(thread, work) };

    cost.counts[KERNEL_CONTEXT_SWITCHES] = work == WORK_SWITCH;
    charge(thread, cost);
}

void kernel_time_record_page_faults(struct thread *thread, uint64_t count)
{
    struct processor_use use = { .kernel_cycles = count * cycles_for(thread, WORK_PAGE_FAULT), .page_faults = count };

    processor_use_add(&thread->use, &use);
    processor_use_add(&thread->process->use, &use);
}

struct split_time kernel_time_split(const struct kernel *kernel, const struct processor_use *use)
{
    if (!kernel->repeatable)
        return (struct split_time){ .user = clock_processor_time(kernel, use) };
    return (struct split_time){ clock_cycles_to_nanoseconds(kernel, use->cycles - use->kernel_cycles),
                                clock_cycles_to_nanoseconds(kernel, use->kernel_cycles) };
}
