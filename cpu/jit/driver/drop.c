/*
 * Drops the code that depends on stale blocks. Only the regions that hold or have looked at those blocks go, so a guest
 * that keeps changing a little of its code does not lose all that has been compiled.
 */
#include "cpu/jit/driver/compile.h"
#include "cpu/jit/driver/jit.h"
#include "cpu/jit/driver/links.h"

static void drop_copy(struct jit *jit, struct region_block *copy)
{
    struct cached_block *block = copy->block;
    struct region_block **place = &block->compiled->copies;

    if (block->compiled->newest == copy) {
        block->compiled->newest = NULL;
        block->has_code = false;
        block->entry = NULL;
        if (!block->is_stale)
            links_aim(jit, block);
    }
    while (*place != copy)
        place = &(*place)->older;
    *place = copy->older;
}

/* The region's code stays where it is until the next flush, but nothing leads there any more. */
static void drop_region(struct jit *jit, struct region *region)
{
    if (region->job)
        compile_finish(jit, region);
    flow_collect_counts(region);
    region->is_dropped = true;
    jit->dropped_insn_count += region->insn_count;
    for (size_t i = 0; i < region->block_count; i++) {
        if (!region->blocks[i].deferred)
            drop_copy(jit, &region->blocks[i]);
    }
}

void jit_forget_block(struct cached_block *block)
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
    /* Links are cut only once all the regions have been dropped, since those from a dropped region need no cutting. */
    ARRAY_FOR_EACH (block, blocks) {
        links_cut(jit, *block);
        jit_forget_block(*block);
    }
    return jit->dropped_insn_count > dropped_before;
}
