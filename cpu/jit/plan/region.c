/* Finding a region's parts, and adding to them. */
#include "cpu/jit/plan/region.h"

struct jit_block *jit_block_of(struct arena *store, struct cached_block *block)
{
    if (!block->compiled)
        block->compiled = ARENA_NEW(store, struct jit_block, 1);
    return block->compiled;
}

void region_depend_on(struct region *region, struct cached_block *block)
{
    struct jit_block *known = jit_block_of(region->store, block);

    if (known->dependents && known->dependents->region == region)
        return;

    struct dependent *added = ARENA_NEW(region->store, struct dependent, 1);
    *added = (struct dependent){ region, known->dependents };
    known->dependents = added;
}

struct cached_block *region_follow(const struct cached_block *from, const struct transfer *transfer)
{
    struct cached_block *target = transfer && transfer->kind != TRANSFER_UNWIND ? transfer_block(transfer) : NULL;
    return target && (target->map == from->map || target->map->count_mode == from->map->count_mode) ? target : NULL;
}

struct region_block *region_find(const struct region *region, const struct cached_block *block)
{
    struct region_block *copy = block && block->compiled ? block->compiled->copies : NULL;

    while (copy && copy->region != region)
        copy = copy->older;
    return copy;
}

struct edge *region_add_edge(struct region *region, struct edge edge)
{
    edge.next = region->edges;
    region->edges = ARENA_NEW(region->store, struct edge, 1);
    *region->edges = edge;
    return region->edges;
}
