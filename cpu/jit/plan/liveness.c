/* Backward data-flow analysis of the flags, which starts from a short search beyond each exit of the region. */
#include "cpu/jit/plan/liveness.h"

enum {
    MAX_BLOCKS_OUTSIDE = 12, /* How many blocks to look at beyond one exit from the region. */
};

struct search {
    struct region *region;
    const struct arch *arch;
    enum exact_flags exact;
    unsigned allowance; /* How many more blocks may be looked at. */
};

/* Finds, once for each block, the flags that it may read before it writes them, and those that it always writes. */
static struct jit_block *summarise(const struct search *search, struct cached_block *block)
{
    const struct arch *arch = search->arch;
    struct jit_block *summary = jit_block_of(search->region->store, block);
    unsigned conditions = 0; /* How many conditions the operation is under. A write under one may not happen. */

    if (summary->has_flag_summary)
        return summary;

    struct ir_op ops[IR_MAX_OPS];
    for (const struct ir_op *op = block_ops(&block->code, ops); op < ops + block->code.op_count; op++) {
        if (op->opcode == IR_IF || op->opcode == IR_LEAVE_UNLESS)
            conditions++;
        else if (op->opcode == IR_END_IF)
            conditions--;
        else if (op->opcode == IR_GET)
            summary->flags_read |= op_flags(arch, op) & ~summary->flags_overwritten;
        else if (op->opcode == IR_SET && conditions == 0)
            summary->flags_overwritten |= op_flags(arch, op);
        else if (op_reads_all_flags(op) || (op_may_fault(op) && search->exact == EXACT_AT_FAULTS))
            summary->flags_read |= ~summary->flags_overwritten;
    }

    /*
     * A thread's turn can end after this block, and a signal's handler may then read any flag. The interpreter runs the
     * last block of a turn and leaves out none of its writes, so only the other flags have to be right as the block
     * starts.
     */
    if (search->exact >= EXACT_AT_PREEMPTION && block_exit_may_preempt(&block->code, BLOCK_END))
        summary->flags_read |= ~summary->flags_overwritten;
    summary->has_flag_summary = true;
    return summary;
}

/* The block after a direct exit. Null unless it is in the same map, since another space may have other code there. */
static struct cached_block *successor(const struct cached_block *from, enum block_way way)
{
    struct cached_block *next = from->next[way];

    return next && !next->is_stale ? next : block_map_find(from->map, from->code.exits[way].target);
}

/* Which of the `wanted` flags may be read after an exit. */
static flag_set search_beyond(struct search *search, const struct cached_block *from, enum block_way way,
                              flag_set wanted)
{
    const struct block_exit *exit = &from->code.exits[way];
    if (!exit->exists || !wanted)
        return 0;

    bool is_known = exit->computed_target == IR_NONE && exit->event == CPU_EVENT_NONE && search->allowance > 0;
    struct cached_block *block = is_known ? successor(from, way) : NULL;
    if (!block)
        return wanted;

    search->allowance--;
    struct jit_block *summary = summarise(search, block);
    region_depend_on(search->region, block);
    flag_set live = wanted & summary->flags_read;
    for (unsigned next = 0; next < BLOCK_WAY_COUNT; next++)
        live |= search_beyond(search, block, next, wanted & ~live & ~summary->flags_overwritten);
    return live;
}

/* One step of the analysis, for one block. Returns whether the block's `live_in` has grown. */
static bool update(struct region_block *block)
{
    const struct jit_block *summary = block->block->compiled;
    flag_set before = block->plan->live_in;

    for (unsigned way = 0; way < BLOCK_WAY_COUNT; way++) {
        if (block->exits[way] && block->exits[way]->to)
            block->plan->live_out[way] = block->exits[way]->to->plan->live_in;
        block->plan->live_in |= summary->flags_read | (block->plan->live_out[way] & ~summary->flags_overwritten);
    }
    return block->plan->live_in != before;
}

/* Makes every flag live everywhere. */
static void keep_all(struct region *region)
{
    for (struct region_block *block = region->blocks; block < region->blocks + region->block_count; block++)
        block->plan->live_in = block->plan->live_out[BLOCK_END] = block->plan->live_out[BLOCK_SKIPPED] = ALL_FLAGS;
}

void liveness_plan(struct region *region, const struct arch *arch, enum exact_flags exact)
{
    struct search search = { .region = region, .arch = arch, .exact = exact };
    flag_set written = 0;

    if (exact == EXACT_EVERYWHERE) {
        keep_all(region);
        return;
    }
    for (size_t i = 0; i < region->block_count; i++)
        written |= summarise(&search, region->blocks[i].block)->flags_overwritten;

    for (struct region_block *block = region->blocks; block < region->blocks + region->block_count; block++) {
        for (unsigned way = 0; way < BLOCK_WAY_COUNT; way++) {
            search.allowance = MAX_BLOCKS_OUTSIDE;
            /* Only the flags that the region overwrites are worth a search. The others are taken to be live. */
            if (!block->exits[way] || !block->exits[way]->to)
                block->plan->live_out[way] = ~written | search_beyond(&search, block->block, way, written);
        }
    }

    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = region->block_count; i-- > 0;)
            changed |= update(&region->blocks[i]);
    }
}
