/*
 * Finds the regions that have proved to be badly planned, and compiles them again.
 *
 * A region is first planned from a few dozen runs, so it may lack paths that turn out to be hot. From time to time the
 * engine asks for a *review*, which estimates from the edges' counters what each region has lost by that. A region is
 * replaced once its loss equals the cost of compiling it again, so compiling takes no longer than what it may save.
 */
#include "cpu/jit/driver/compile.h"
#include "cpu/jit/driver/jit.h"
#include "cpu/jit/plan/selection.h"

/* Rough costs in host cycles, for deciding whether compiling again will pay. */
enum {
    COST_TO_COMPILE_AN_INSN = 2500,
    COST_OF_A_SIDE_EXIT = 10,
    INSNS_PER_CYCLE_GAINED = 8, /* A better plan saves a cycle in this many instructions. */
    /* A plan counts as outdated once the region has run this many times the instructions that it was planned from. */
    EVIDENCE_FOR_A_NEW_PLAN = 32,
};

/* The host cycles that the region has lost so far by its plan. We expect it to lose as much again. */
static uint64_t estimated_loss(const struct region *region)
{
    uint64_t instructions = MAX(region->instructions, 0);
    bool is_plan_outdated = instructions / EVIDENCE_FOR_A_NEW_PLAN > region->planned_instructions;
    uint64_t lost =
        region->side_exits_taken * COST_OF_A_SIDE_EXIT + (is_plan_outdated ? instructions / INSNS_PER_CYCLE_GAINED : 0);

    /* A function too large for one region always has side exits, so each generation needs twice the loss. */
    return lost >> MIN(region->generation, 63);
}

static bool replacing_pays(const struct region *region)
{
    return estimated_loss(region) >= region->replacement_size * COST_TO_COMPILE_AN_INSN;
}

/* A new plan needs its blocks' heat to be up to date. */
static void collect_counts_of(const struct block_list *blocks)
{
    ARRAY_FOR_EACH (block, blocks) {
        for (const struct region_block *copy = (*block)->compiled->copies; copy; copy = copy->older)
            flow_collect_for_review(copy->region);
    }
}

static void review_region(struct jit *jit, struct region *region)
{
    struct block_list blocks = { 0 };

    if (region->is_dropped || !replacing_pays(region))
        return;
    for (const struct region_block *copy = region->blocks; copy < region->blocks + region->block_count; copy++) {
        if (copy->block->compiled->newest == copy && !copy->block->is_queued)
            *ARRAY_PUSH(&blocks) = copy->block;
    }

    /* If newer regions have taken over all the blocks, the size is made so large that replacing never pays. */
    region->replacement_size = blocks.count > 0 ? region_select(jit_store(jit), &blocks, true) : UINT32_MAX;
    /* The new region may be larger than the last estimate, so the question is asked again with its true size. */
    if (blocks.count > 0 && replacing_pays(region)) {
        collect_counts_of(&blocks);
        compile_region(jit, &blocks, region->generation + 1);
    }
    ARRAY_FREE(&blocks);
}

void jit_review(struct jit *jit)
{
    ARRAY_FOR_EACH (region, &jit->regions) {
        (*region)->instructions = 0;
        (*region)->side_exits_taken = 0;
        (*region)->is_collected = false;
    }
    flow_sum_counters(&jit->counters);
    /* Replacements are appended to the array, so this walk from the newest region to the oldest never meets them. */
    for (size_t i = jit->regions.count; i-- > 0 && !jit_is_full(jit);)
        review_region(jit, jit->regions.items[i]);
}
