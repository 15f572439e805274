/*
 * What a guest can count for itself, as it would with a core's performance monitoring unit (PMU), and how an
 * instruction names one of that unit's registers.
 */
#pragma once

#include "support/base/bits.h"

/* Accesses of each kind are in the order fetch, read, write, so that a kind can be added to the first of three. */
enum pmu_count {
    PMU_USER_CYCLES,
    PMU_KERNEL_CYCLES,
    PMU_INSTRUCTIONS,
    PMU_CONTEXT_SWITCHES,

    /* The instruction mix, which is counted only after engine_count_mix. */
    PMU_BRANCHES,
    PMU_LOADS,
    PMU_STORES,

    /* Fast timing has none of the rest. */
    PMU_PAGE_FAULTS,
    PMU_MISPREDICTS,
    PMU_TLB_FETCH_MISSES,
    PMU_TLB_READ_MISSES,
    PMU_TLB_WRITE_MISSES,
    PMU_L1_FETCH_MISSES,
    PMU_L1_READ_MISSES,
    PMU_L1_WRITE_MISSES,
    PMU_L2_FETCH_MISSES,
    PMU_L2_READ_MISSES,
    PMU_L2_WRITE_MISSES,
    PMU_L3_FETCH_MISSES,
    PMU_L3_READ_MISSES,
    PMU_L3_WRITE_MISSES,
    PMU_LAST_LEVEL_FETCHES,
    PMU_LAST_LEVEL_READS,
    PMU_LAST_LEVEL_WRITES,
    PMU_LAST_LEVEL_FETCH_MISSES,
    PMU_LAST_LEVEL_READ_MISSES,
    PMU_LAST_LEVEL_WRITE_MISSES,
    PMU_COUNT_COUNT,
};

struct pmu_counts {
    uint64_t of[PMU_COUNT_COUNT];
};

/* How many instructions of some kinds there are. Compiled code adds to it in two halves of 16 bytes. */
struct insn_mix {
    uint64_t branches, loads;
    uint64_t stores, unused;
};

/* ---- Registers ---- */

/* ARM's registers with CRn 9 are numbered by the low bits of CRm and by opc2, and so, from 64, are those with CRn 14.
 */
enum arm_pmu_register {
    ARM_PMCR,
    ARM_PMCNTENSET,
    ARM_PMCNTENCLR,
    ARM_PMOVSCLR,
    ARM_PMSWINC,
    ARM_PMSELR,
    ARM_PMCEID0,
    ARM_PMCEID1,
    ARM_PMCCNTR,
    ARM_PMXEVTYPER,
    ARM_PMXEVCNTR,
    ARM_PMUSERENR = 16,
    ARM_PMOVSSET = 19,
    ARM_PMEVCNTR0 = 64,
    ARM_PMEVTYPER0 = 96,
    ARM_PMCCFILTR = 127,
};

/* Whether a program may make the access, on a board whose kernel has switched user access on. */
static inline bool arm_pmu_allows(unsigned number, bool is_write)
{
    if (number == ARM_PMCEID0 || number == ARM_PMCEID1 || number == ARM_PMUSERENR)
        return !is_write;
    if (number == ARM_PMSWINC)
        return is_write;
    return number <= ARM_PMXEVCNTR || number == ARM_PMOVSSET ||
           (number >= ARM_PMEVCNTR0 && number != ARM_PMEVTYPER0 - 1);
}

struct pmu_access {
    unsigned number; /* An enum arm_pmu_register, or PowerPC's number for a special-purpose register. */
    bool is_write;
    unsigned general;      /* The general register that takes or gives the value. */
    bool is_pair;          /* For AArch32's MRRC and MCRR. */
    unsigned general_high; /* In a pair, the register for the high word. */
};

/* The argument of CPU_EVENT_PMU_ACCESS. */
static inline uint32_t pmu_access_pack(struct pmu_access access)
{
    return access.number << 12 | access.is_write << 11 | access.is_pair << 10 | access.general_high << 5 |
           access.general;
}

static inline struct pmu_access pmu_access_unpack(uint32_t word)
{
    return (struct pmu_access){ word >> 12, bit(word, 11), bits(word, 4, 0), bit(word, 10), bits(word, 9, 5) };
}
