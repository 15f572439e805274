/* Gathers the totals that a guest can count for itself. Unlike a profile's, they cover all that has run. */
#include "cpu/engine/state.h"

void engine_count_mix(struct engine *engine)
{
    if (engine->counts_mix)
        return;
    engine->counts_mix = engine->attends_to_every_block = true;
    if (engine->jit) {
        jit_count_mix(engine->jit, &engine->mix);
        engine_flush_code(engine);
    }
}

void engine_add_mix(struct engine *engine, const struct block *block, unsigned first_insn, int sign)
{
    struct insn_mix mix = block_mix(block, first_insn);

    engine->mix.branches += sign * mix.branches;
    engine->mix.loads += sign * mix.loads;
    engine->mix.stores += sign * mix.stores;
}

/* How many accesses of a kind have missed the first level, and at least so many of the outer ones. */
static uint64_t misses_of(const struct hierarchy *hierarchy, enum access_kind kind, unsigned outer_levels)
{
    uint64_t sum = 0;

    for (unsigned missed = outer_levels; missed <= CORE_OUTER_LEVELS; missed++)
        sum += hierarchy->misses[kind][missed];
    return sum;
}

static void add_misses(struct pmu_counts *counts, const struct hierarchy *hierarchy, enum access_kind kind)
{
    struct cache *const *path = kind == ACCESS_FETCH ? hierarchy->outer.code_path : hierarchy->outer.data_path;
    unsigned outer_levels = 0;

    while (path[outer_levels])
        outer_levels++;
    counts->of[PMU_TLB_FETCH_MISSES + kind] = hierarchy->tlb_misses[kind];
    counts->of[PMU_L1_FETCH_MISSES + kind] = misses_of(hierarchy, kind, 0);
    counts->of[PMU_L2_FETCH_MISSES + kind] = misses_of(hierarchy, kind, 1);
    counts->of[PMU_L3_FETCH_MISSES + kind] = misses_of(hierarchy, kind, 2);
    if (outer_levels > 0) {
        counts->of[PMU_LAST_LEVEL_FETCHES + kind] = misses_of(hierarchy, kind, outer_levels - 1);
        counts->of[PMU_LAST_LEVEL_FETCH_MISSES + kind] = misses_of(hierarchy, kind, outer_levels);
    }
}

struct pmu_counts engine_pmu_counts(const struct engine *engine)
{
    struct cost now = engine_clock(engine);
    uint64_t faults = engine_page_faults(engine);
    uint64_t kernel_cycles = engine->clock.kernel_cycles + faults * engine_page_fault_cycles(engine->guest);
    struct pmu_counts counts = { {
        [PMU_USER_CYCLES] = now.cycles - kernel_cycles,
        [PMU_KERNEL_CYCLES] = kernel_cycles,
        [PMU_INSTRUCTIONS] = now.instructions,
        [PMU_CONTEXT_SWITCHES] = engine->context_switches,
        [PMU_BRANCHES] = engine->mix.branches,
        [PMU_LOADS] = engine->mix.loads,
        [PMU_STORES] = engine->mix.stores,
        [PMU_PAGE_FAULTS] = faults,
        [PMU_MISPREDICTS] = engine->standard.parts.mispredicts,
    } };

    for (enum access_kind kind = 0; kind < ACCESS_KIND_COUNT; kind++)
        add_misses(&counts, &engine->standard.parts.hierarchy, kind);
    return counts;
}

uint64_t engine_idle_cycles(const struct engine *engine)
{
    return engine->clock.idle_cycles;
}
