/* Works each counter out from the engine's totals when a program reaches one of the registers. */
#include "sim/linux/perf/registers.h"

#include <linux/perf_event.h>

#include "sim/linux/abi/state.h"
#include "sim/linux/perf/counting.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/messages.h"
#include "support/base/alloc.h"

/* ARM's numbering of the counters. PowerPC's PMC5 and PMC6 are two of them. */
enum {
    CYCLE_COUNTER = 31,
    PMU_COUNTERS = 32,
    INSTRUCTION_COUNTER = 0,
};

enum {
    PMCR_E = 1 << 0,
    PMCR_P = 1 << 1,
    PMCR_C = 1 << 2,
    PMCR_D = 1 << 3,
    PMCR_LC = 1 << 6,
    PMCR_KEPT = 0x79,                  /* E, D, X, DP and LC. */
    PMCR_FIXED = 0x41 << 24 | 6 << 11, /* Made by Arm, with six event counters, as most cores have. */
    DIVIDER = 64,

    PMEVTYPER_EVENT = 0xffff,
    PMEVTYPER_U = 30, /* Do not count in user mode. */
    PMEVTYPER_P = 31, /* Do not count in the kernel. */
    EVENT_SW_INCR = 0x00,
    EVENT_CPU_CYCLES = 0x11,
    EVENTS_PER_PMCEID = 32,
    ZERO_REGISTER = 31,

    SPR_PMC1 = 771,
    SPR_PMC5 = 775,
    SPR_PMC6 = 776,
    SPR_MMCR0 = 779,
    MMCR0_FC56 = 4, /* Freeze PMC5 and PMC6. */
    MMCR0_FC = 31,  /* Freeze all counters. */
};

struct pmu_registers {
    uint32_t control; /* PMCR. */
    uint32_t mmcr0;
    uint32_t enabled, overflowed; /* A bit for each counter. */
    unsigned selected;
    struct {
        uint32_t type;
        count_set counts;
        uint64_t value;
    } counters[PMU_COUNTERS];

    /* The totals when the values were last brought up to date. */
    struct pmu_counts totals;
    uint64_t undivided_cycles; /* Those that the cycle counter's divider has yet to pass on. */
};

/* The counters of cycles, and PowerPC's of instructions, run from the start, as if the kernel had started them. */
static struct pmu_registers *registers_for(const struct thread *thread)
{
    struct linux_kernel *kernel = linux_kernel(kernel_of(thread));

    if (!kernel->pmu) {
        kernel->pmu = NEW(struct pmu_registers);
        kernel->pmu->control = PMCR_E;
        kernel->pmu->enabled = 1U << CYCLE_COUNTER;
        kernel->pmu->counters[CYCLE_COUNTER].counts = ALL_CYCLES;
        if (events_are_powers(thread)) {
            kernel->pmu->enabled |= 1U << INSTRUCTION_COUNTER;
            kernel->pmu->counters[INSTRUCTION_COUNTER].counts = COUNT_BIT(INSTRUCTIONS);
        }
    }
    return kernel->pmu;
}

static uint32_t running_counters(const struct pmu_registers *pmu)
{
    return pmu->control & PMCR_E ? pmu->enabled : 0;
}

static void advance(struct pmu_registers *pmu, unsigned number, uint64_t amount)
{
    uint64_t *value = &pmu->counters[number].value;
    bool is_long = number == CYCLE_COUNTER && (pmu->control & PMCR_LC);

    if (is_long ? *value + amount < amount : (uint32_t)*value + amount > UINT32_MAX)
        pmu->overflowed |= 1U << number;
    *value = number == CYCLE_COUNTER ? *value + amount : (uint32_t)(*value + amount);
}

/* While every thread sleeps, the core is in the kernel's idle loop. */
static void catch_up(struct pmu_registers *pmu, const struct engine *engine)
{
    struct pmu_counts totals = engine_pmu_counts(engine);

    totals.of[PMU_KERNEL_CYCLES] += engine_idle_cycles(engine);
    for (uint32_t left = running_counters(pmu); left; left &= left - 1) {
        unsigned number = __builtin_ctz(left);
        uint64_t amount = counts_between(pmu->counters[number].counts, &pmu->totals, &totals);
        if (number == CYCLE_COUNTER && (pmu->control & (PMCR_D | PMCR_LC)) == PMCR_D) {
            amount += pmu->undivided_cycles;
            pmu->undivided_cycles = amount % DIVIDER;
            amount /= DIVIDER;
        }
        advance(pmu, number, amount);
    }
    pmu->totals = totals;
}

/* ---- ARM ---- */

unsigned pmu_free_index(const struct thread *thread, count_set counts)
{
    if ((counts & ALL_CYCLES) && !perf_event_at(thread, CYCLE_COUNTER + 1))
        return CYCLE_COUNTER + 1;
    for (unsigned number = 0; number < CYCLE_COUNTER; number++)
        if (!perf_event_at(thread, number + 1))
            return number + 1;
    return 0;
}

static uint64_t read_counter(struct thread *thread, const struct pmu_registers *pmu, unsigned number)
{
    const struct perf_event *event = perf_event_at(thread, number + 1);

    if (!event)
        return pmu->counters[number].value;
    perf_update(kernel_of(thread));
    return event->value;
}

static void set_type(struct thread *thread, struct pmu_registers *pmu, unsigned number, uint32_t type)
{
    unsigned event = number == CYCLE_COUNTER ? EVENT_CPU_CYCLES : type & PMEVTYPER_EVENT;
    const struct event_kind *kind =
        event == EVENT_SW_INCR ? NULL : event_start(thread, PERF_TYPE_RAW, event, "its counter register stands still");

    pmu->counters[number].type = type;
    pmu->counters[number].counts =
        kind ? counts_in_modes(kind->counts, !bit(type, PMEVTYPER_U), !bit(type, PMEVTYPER_P)) : 0;
}

/* PMCEID0 and PMCEID1 have a bit for each common event that exists. */
static uint32_t existing_events(const struct thread *thread, unsigned first)
{
    uint32_t set = first == EVENT_SW_INCR;

    for (unsigned i = 0; i < EVENTS_PER_PMCEID; i++) {
        const struct event_kind *kind = event_find(thread, PERF_TYPE_RAW, first + i);
        set |= (uint32_t)(kind && !event_remedy(thread, kind)) << i;
    }
    return set;
}

static uint64_t read_arm(struct thread *thread, const struct pmu_registers *pmu, unsigned number)
{
    const unsigned all_user_access = thread->process->abi == ABI_AARCH64 ? 0xf : 0x1;

    switch (number) {
    case ARM_PMCR:
        return PMCR_FIXED | pmu->control;
    case ARM_PMCNTENSET:
    case ARM_PMCNTENCLR:
        return pmu->enabled;
    case ARM_PMOVSCLR:
    case ARM_PMOVSSET:
        return pmu->overflowed;
    case ARM_PMSELR:
        return pmu->selected;
    case ARM_PMCEID0:
    case ARM_PMCEID1:
        return existing_events(thread, (number - ARM_PMCEID0) * EVENTS_PER_PMCEID);
    case ARM_PMUSERENR:
        return all_user_access;
    default:
        return number >= ARM_PMEVTYPER0 ? pmu->counters[number - ARM_PMEVTYPER0].type
                                        : read_counter(thread, pmu, number - ARM_PMEVCNTR0);
    }
}

static void write_control(struct pmu_registers *pmu, uint32_t value)
{
    pmu->control = value & PMCR_KEPT;
    for (unsigned number = 0; number < PMU_COUNTERS; number++)
        if (value & (number == CYCLE_COUNTER ? PMCR_C : PMCR_P))
            pmu->counters[number].value = 0;
}

static void increment(struct pmu_registers *pmu, uint32_t wanted)
{
    for (unsigned number = 0; number < CYCLE_COUNTER; number++)
        if (bit(wanted & running_counters(pmu), number) &&
            (pmu->counters[number].type & PMEVTYPER_EVENT) == EVENT_SW_INCR)
            advance(pmu, number, 1);
}

static void write_arm(struct thread *thread, struct pmu_registers *pmu, unsigned number, uint64_t value)
{
    switch (number) {
    case ARM_PMCR:
        write_control(pmu, value);
        break;
    case ARM_PMCNTENSET:
        pmu->enabled |= value;
        break;
    case ARM_PMCNTENCLR:
        pmu->enabled &= ~value;
        break;
    case ARM_PMOVSSET:
        pmu->overflowed |= value;
        break;
    case ARM_PMOVSCLR:
        pmu->overflowed &= ~value;
        break;
    case ARM_PMSWINC:
        increment(pmu, value);
        break;
    case ARM_PMSELR:
        pmu->selected = value % PMU_COUNTERS;
        break;
    case ARM_PMEVCNTR0 + CYCLE_COUNTER:
        pmu->counters[CYCLE_COUNTER].value = value;
        break;
    default:
        if (number >= ARM_PMEVTYPER0)
            set_type(thread, pmu, number - ARM_PMEVTYPER0, value);
        else
            pmu->counters[number - ARM_PMEVCNTR0].value = (uint32_t)value;
    }
}

/* Gives the registers that stand for a counter or its type the number of that one. */
static unsigned resolve(const struct pmu_registers *pmu, unsigned number)
{
    if (number == ARM_PMCCNTR)
        return ARM_PMEVCNTR0 + CYCLE_COUNTER;
    if (number == ARM_PMXEVCNTR)
        return ARM_PMEVCNTR0 + pmu->selected;
    return number == ARM_PMXEVTYPER ? ARM_PMEVTYPER0 + pmu->selected : number;
}

/* ---- PowerPC ---- */

static uint32_t read_power(struct thread *thread, const struct pmu_registers *pmu, unsigned number)
{
    if (number == SPR_MMCR0)
        return pmu->mmcr0;
    if (number == SPR_PMC5 || number == SPR_PMC6)
        return pmu->counters[number == SPR_PMC6 ? CYCLE_COUNTER : INSTRUCTION_COUNTER].value;
    kernel_warn(kernel_of(thread),
                "PMC%u reads as 0, since only the kernel could give it an event; use PMC5 for "
                "instructions, PMC6 for cycles, or perf_event_open",
                number - SPR_PMC1 + 1);
    return 0;
}

static void write_power(struct pmu_registers *pmu, unsigned number, uint32_t value)
{
    if (number == SPR_MMCR0) {
        pmu->mmcr0 = value;
        pmu->control = bit(value, MMCR0_FC) || bit(value, MMCR0_FC56) ? 0 : PMCR_E;
    } else {
        pmu->counters[number == SPR_PMC6 ? CYCLE_COUNTER : INSTRUCTION_COUNTER].value = value;
    }
}

void pmu_perform_access(struct thread *thread, struct pmu_access access)
{
    struct pmu_registers *pmu = registers_for(thread);
    bool is_zero = thread->process->abi == ABI_AARCH64 && access.general == ZERO_REGISTER;

    catch_up(pmu, kernel_of(thread)->engine);
    if (access.is_write) {
        uint64_t value = is_zero ? 0 : thread_register(thread, access.general);
        value |= access.is_pair ? thread_register(thread, access.general_high) << 32 : 0;
        if (events_are_powers(thread))
            write_power(pmu, access.number, value);
        else
            write_arm(thread, pmu, resolve(pmu, access.number), value);
    } else if (!is_zero) {
        uint64_t value = events_are_powers(thread) ? read_power(thread, pmu, access.number)
                                                   : read_arm(thread, pmu, resolve(pmu, access.number));
        thread_set_register(thread, access.general, value);
        if (access.is_pair)
            thread_set_register(thread, access.general_high, value >> 32);
    }
}
