/* The blocks that have been lifted from some range of guest code, by location. They are all freed together. */
#pragma once

#include "cpu/blocks/cached_block.h"
#include "support/containers/array.h"

struct block_page;
struct step_store;

struct block_map {
    uint64_t address_mask; /* The bits of a location that are its address. */
    /* Points to a flag that outlives the map: whether the running address space has this code. */
    const bool *is_mapped;
    uint8_t count_mode; /* enum count_mode */

    struct arena hot, cold;   /* The memory of its blocks: what running them needs, and the rest. */
    struct arena probes;      /* Standard timing's records of its blocks, which another host thread writes to. */
    struct block_list blocks; /* All its blocks, stale ones too. */
    size_t stale_count;
    ARRAY(struct block_page *) pages;
    struct map pages_by_number;
    ARRAY(struct map *) tables;    /* The hash tables that block_map_new_table has made. */
    struct step_store *step_store; /* Where the interpreter keeps its steps. Null until it needs that. */
};

/* Frees the blocks, and leaves the map empty. No compiled code may depend on them. */
void block_map_free(struct block_map *map);

/* Keeps a copy of a translation, whose instructions and IR must lie in the map's `cold` arena. */
struct cached_block *block_map_add(struct block_map *map, const struct block *code);

/* An empty hash table that is freed with the map's blocks. */
struct map *block_map_new_table(struct block_map *map);

/* The block at a location. Null if there is none, or only a stale one. */
struct cached_block *block_map_find(const struct block_map *map, uint64_t location);

/* Marks the blocks that overlap a range as stale, and appends those that the JIT knows of to `compiled`. */
void block_map_invalidate(struct block_map *map, uint64_t start, uint64_t end, struct block_list *compiled);
