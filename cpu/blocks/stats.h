/* What the simulator itself spends, for `--stats`. stats_enter and stats_add do nothing when given a null pointer. */
#pragma once

#include "cpu/lift/decode.h"
#include "support/containers/array.h"
#include "support/containers/map.h"

enum stats_phase {
    PHASE_SYSTEM, /* Loading, system calls, and whatever else is outside the engine. */
    PHASE_LIFTING,
    PHASE_INTERPRETING,
    PHASE_COMPILING,
    PHASE_COMPILED_CODE,
    PHASE_HELPERS, /* C that carries out an operation for compiled code. */
    PHASE_TIMING,
    PHASE_WRITING_PROFILE,
    PHASE_COUNT,
};

enum stats_counter {
    COUNTER_INSNS_LIFTED,
    COUNTER_INSNS_COMPILED,
    COUNTER_REGIONS,
    COUNTER_CALLS_INLINED,
    COUNTER_MAIN_BYTES, /* The compiled code on the likely paths. */
    COUNTER_SIDE_BYTES, /* All other compiled code. */
    COUNTER_RUNS_OF_COMPILED_CODE,
    COUNTER_FLUSHES, /* How often all compiled code was dropped. */
    COUNTER_COUNT,
};

struct helper_calls {
    const struct decode_row *row; /* The decode row of the instruction that needed C. */
    uint64_t count;
};

/* Zeroed stats start timing at their first change of phase. */
struct stats {
    enum stats_phase phase;
    uint64_t phase_start; /* In nanoseconds on the host's clock, or 0 before the first change of phase. */
    uint64_t nanoseconds[PHASE_COUNT];
    uint64_t counters[COUNTER_COUNT];
    ARRAY(struct helper_calls) helpers;
    struct map helper_numbers; /* By row: the index in `helpers`, plus 1. */
};

enum stats_phase stats_change_phase(struct stats *stats, enum stats_phase phase);
void stats_count_helper(struct stats *stats, const struct decode_row *row);
void stats_free(struct stats *stats);

/* Charges the time from now on to a phase, and gives the phase to go back to. */
static inline enum stats_phase stats_enter(struct stats *stats, enum stats_phase phase)
{
    return stats ? stats_change_phase(stats, phase) : phase;
}

static inline void stats_add(struct stats *stats, enum stats_counter counter, uint64_t amount)
{
    if (stats)
        stats->counters[counter] += amount;
}
