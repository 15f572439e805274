/* Deciding what to compile, and running the passes over it. */
#include "cpu/jit/emitter.h"
#include "cpu/jit/links.h"
#include "cpu/jit/liveness.h"

/* Rough costs in host cycles, for deciding whether compiling again will pay. */
enum {
    COST_TO_COMPILE_AN_INSN = 2500,
    COST_OF_A_STRAY = 10,
    INSNS_PER_CYCLE_GAINED = 8,   /* By a better plan. */
    EVIDENCE_FOR_A_NEW_PLAN = 32, /* How many times the instructions that the old plan was made from. */
};

static void widen_slack(struct cost *slack, const struct region_block *block)
{
    struct cost needed = cost_add(block->owed, block_cost_bound(block->block));

    slack->cycles = MAX((int64_t)slack->cycles, (int64_t)needed.cycles);
    slack->instructions = MAX((int64_t)slack->instructions, (int64_t)needed.instructions);
}

/* Older code for the block stays valid, but nothing outside its own region leads there any more. */
static void take_over(struct jit *jit, struct region_block *copy)
{
    struct block *block = copy->block;

    block->has_code = true;
    block->entry = block->compiled->links ? emit_late_entry(jit->emitter, copy) : copy->entry_from_outside;
    links_aim(jit, block);
}

static void compile_region(struct jit *jit, const struct block_list *blocks, unsigned generation)
{
    struct region *region = *ARRAY_PUSH(&jit->regions) = region_create(&jit->store, blocks);

    stats_add(jit->options.stats, COUNTER_REGIONS, 1);
    stats_add(jit->options.stats, COUNTER_INSNS_COMPILED, region->insn_count);
    jit->insn_count += region->insn_count;
    region->generation = generation;
    liveness_plan(region, jit->arch, jit->options.exact_flags);
    pinning_choose_for_region(region, &jit->base, jit->arch);
    flow_plan(region);
    emit_region(jit->emitter, region);

    for (size_t i = 0; i < region->block_count; i++) {
        widen_slack(&jit->context->slack, &region->blocks[i]);
        take_over(jit, &region->blocks[i]);
    }
    arena_clear(&jit->store.scratch);
}

void jit_compile(struct jit *jit, struct block *block)
{
    struct block_list blocks = { 0 };

    *ARRAY_PUSH(&blocks) = block;
    region_select(&jit->store, &blocks, false);
    compile_region(jit, &blocks, 0);
    ARRAY_FREE(&blocks);
}

void jit_harvest(struct jit *jit)
{
    ARRAY_FOR_EACH (region, &jit->regions) {
        if (!(*region)->is_dropped)
            flow_harvest(*region);
    }
}

static bool is_newest(const struct region_block *copy)
{
    return copy->block->has_code && copy->block->compiled->copies == copy;
}

static void drop_copy(struct jit *jit, struct region_block *copy)
{
    struct block *block = copy->block;
    struct region_block **place = &block->compiled->copies;

    if (is_newest(copy)) {
        block->has_code = false;
        block->entry = NULL;
        if (!block->is_stale)
            links_aim(jit, block);
    }
    while (*place != copy)
        place = &(*place)->older;
    *place = copy->older;
}

/* Its code stays where it is until the next flush, but nothing leads there any more. */
static void drop_region(struct jit *jit, struct region *region)
{
    flow_harvest(region);
    region->is_dropped = true;
    jit->dropped_insn_count += region->insn_count;
    for (size_t i = 0; i < region->block_count; i++)
        drop_copy(jit, &region->blocks[i]);
}

void jit_forget_block(struct block *block)
{
    block->compiled = NULL;
    block->entry = NULL;
    block->has_code = false;
}

bool jit_drop_stale(struct jit *jit, const struct block_list *blocks)
{
    size_t dropped_before = jit->dropped_insn_count;

    ARRAY_FOR_EACH (block, blocks) {
        const struct jit_block *known = (*block)->compiled;
        while (known->copies)
            drop_region(jit, known->copies->region);
        for (const struct dependent *dependent = known->dependents; dependent; dependent = dependent->next) {
            if (!dependent->region->is_dropped)
                drop_region(jit, dependent->region);
        }
    }
    ARRAY_FOR_EACH (block, blocks) {
        links_cut(jit, *block);
        jit_forget_block(*block);
    }
    return jit->dropped_insn_count > dropped_before;
}

/* What the region has lost so far by its plan. We expect it to lose as much again. */
static uint64_t regret(const struct region *region)
{
    uint64_t instructions = MAX(region->instructions, 0);
    bool knows_better = instructions / EVIDENCE_FOR_A_NEW_PLAN > region->planned_instructions;
    uint64_t lost = region->strays * COST_OF_A_STRAY + (knows_better ? instructions / INSNS_PER_CYCLE_GAINED : 0);

    /* A function too large for one region always has strays, so each new attempt needs more reason. */
    return lost >> MIN(region->generation, 63);
}

static bool replacing_pays(const struct region *region)
{
    return regret(region) >= region->replacement_size * COST_TO_COMPILE_AN_INSN;
}

/* A new plan needs the heat of its blocks up to date. */
static void harvest_regions_of(const struct block_list *blocks)
{
    ARRAY_FOR_EACH (block, blocks) {
        for (const struct region_block *copy = (*block)->compiled->copies; copy; copy = copy->older) {
            if (!copy->region->is_harvested)
                flow_harvest(copy->region);
            copy->region->is_harvested = true;
        }
    }
}

static bool review_region(struct jit *jit, struct region *region)
{
    struct block_list blocks = { 0 };

    if (region->is_dropped || !replacing_pays(region))
        return false;
    for (size_t i = 0; i < region->block_count; i++) {
        if (is_newest(&region->blocks[i]))
            *ARRAY_PUSH(&blocks) = region->blocks[i].block;
    }

    /* A region that others have wholly replaced need never be looked at again. */
    region->replacement_size = blocks.count > 0 ? region_select(&jit->store, &blocks, true) : UINT32_MAX;
    bool pays = blocks.count > 0 && replacing_pays(region);
    if (pays) {
        harvest_regions_of(&blocks);
        compile_region(jit, &blocks, region->generation + 1);
    }
    ARRAY_FREE(&blocks);
    return pays;
}

bool jit_review(struct jit *jit)
{
    bool has_compiled = false;

    ARRAY_FOR_EACH (region, &jit->regions) {
        (*region)->instructions = 0;
        (*region)->strays = 0;
        (*region)->is_harvested = false;
    }
    flow_add_tallies(&jit->tallies);
    for (size_t i = jit->regions.count; i-- > 0 && !jit_is_full(jit);)
        has_compiled |= review_region(jit, jit->regions.items[i]);
    return has_compiled;
}
