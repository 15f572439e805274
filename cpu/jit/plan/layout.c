/* Joins blocks into chains, edge by edge, and then puts the chains in order. */
#include "cpu/jit/plan/layout.h"

#include "support/containers/sort.h"

/*
 * A run of blocks that fall into each other. Each block has an entry in an array of chains, but only those of a chain's
 * first and last block are kept up to date.
 */
struct chain {
    size_t other_end; /* The index of the last block, for the first; and of the first, for the last. */
    bool has_predecessor;
    uint64_t heat; /* That of its hottest block. */
};

/* Two blocks that could stand one after the other. */
struct neighbours {
    size_t first, second;
    uint64_t heat;
};

enum {
    MAX_ONWARD_EDGES = 3, /* A block's two exits, and the return from its call. */
};

static void try_to_chain(struct region *region, struct chain *chains, const struct neighbours *pair)
{
    size_t head = chains[pair->first].other_end;
    size_t tail = chains[pair->second].other_end;
    const struct edge *entry = region->blocks[pair->second].entry;

    /* The first block must end its chain, the second must start one, and joining them must not close a loop. */
    if (region->blocks[pair->first].plan->falls_into || chains[pair->second].has_predecessor || head == pair->second)
        return;

    /* The code of an entry edge can stand just before its block only if no other block falls in there. */
    if (entry && entry->heat > pair->heat)
        return;
    region->blocks[pair->first].plan->falls_into = &region->blocks[pair->second];
    chains[pair->second].has_predecessor = true;
    chains[head].heat = MAX(chains[head].heat, chains[pair->second].heat);
    chains[head].other_end = tail;
    chains[tail].other_end = head;
}

static struct chain *make_chains(struct region *region)
{
    struct arena *scratch = &region->scratch;
    struct chain *chains = ARENA_NEW(scratch, struct chain, region->block_count);
    struct neighbours *pairs = ARENA_NEW(scratch, struct neighbours, MAX_ONWARD_EDGES * region->block_count);
    struct sort_item *order = ARENA_NEW(scratch, struct sort_item, MAX_ONWARD_EDGES * region->block_count);
    size_t count = 0;

    for (size_t i = 0; i < region->block_count; i++) {
        const struct region_block *block = &region->blocks[i];
        const struct edge *onward[MAX_ONWARD_EDGES] = { block->exits[BLOCK_SKIPPED], block->exits[BLOCK_END],
                                                        block->after_call };
        chains[i] = (struct chain){ .other_end = i, .heat = block->plan->heat };
        for (size_t j = 0; j < COUNT(onward); j++) {
            if (!onward[j] || !onward[j]->to)
                continue;
            pairs[count] = (struct neighbours){ i, onward[j]->to - region->blocks, onward[j]->heat };
            order[count] = (struct sort_item){ sort_descending(onward[j]->heat), &pairs[count] };
            count++;
        }
    }
    sort_by_key(order, count);
    for (size_t i = 0; i < count; i++)
        try_to_chain(region, chains, order[i].item);
    return chains;
}

/* The hottest chains come first. */
void layout_plan(struct region *region)
{
    const struct chain *chains = make_chains(region);
    struct sort_item *heads = ARENA_NEW(&region->scratch, struct sort_item, region->block_count);
    size_t head_count = 0;

    for (size_t i = 0; i < region->block_count; i++) {
        if (!chains[i].has_predecessor)
            heads[head_count++] = (struct sort_item){ sort_descending(chains[i].heat), &region->blocks[i] };
    }
    sort_by_key(heads, head_count);

    struct region_block **next = region->layout =
        ARENA_NEW(&region->scratch, struct region_block *, region->block_count);
    for (size_t i = 0; i < head_count; i++) {
        for (struct region_block *block = heads[i].item; block; block = block->plan->falls_into)
            *next++ = block;
    }
}
