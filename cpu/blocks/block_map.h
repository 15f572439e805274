/* The blocks that have been lifted from some range of guest code, by location. They are all freed together. */
#pragma once

#include "cpu/lift/block.h"

struct block_page;

struct block_map {
    uint64_t address_mask;
    const bool *is_mapped; /* Whether the running address space has this code. It outlives the map. */
    uint8_t count_mode;    /* enum count_mode */

    struct block_store store;
    struct block_list blocks; /* Stale ones too. */
    size_t stale_count;
    ARRAY(struct block_page *) pages;
    struct map pages_by_number;
    struct map checked_steps;            /* The interpreter's steps for checked runs, by block. */
    ARRAY(struct map *) transfer_tables; /* Those of its blocks, to be freed with them. */
};

/* Leaves it empty. No compiled code may depend on its blocks. */
void block_map_free(struct block_map *map);

/* The block must lie in the map's store. */
void block_map_add(struct block_map *map, struct block *block);

/* Null if there is none, or only a stale one. */
struct block *block_map_find(const struct block_map *map, uint64_t location);

/* Marks the blocks that overlap a range as stale, and appends those that the JIT knows of to `compiled`. */
void block_map_invalidate(struct block_map *map, uint64_t start, uint64_t end, struct block_list *compiled);
