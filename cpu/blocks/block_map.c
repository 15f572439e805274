/*
 * Finds blocks by location. Each page of guest code has a table of short lists, one for every BUCKET_BYTES of the page.
 * Code that runs together then shares the host's cache lines, which it would not in a hash table, and a range's blocks
 * are found at once.
 */
#include "cpu/blocks/block_map.h"

#include "cpu/guest/memory/memory.h"
#include "support/base/alloc.h"

enum {
    BUCKET_BYTES = 16,
    BUCKETS_IN_PAGE = MEMORY_PAGE_SIZE / BUCKET_BYTES,
};

struct block_page {
    uint64_t start;
    /* For each BUCKET_BYTES of the page, a list of the blocks that start there and are not stale. */
    struct cached_block *buckets[BUCKETS_IN_PAGE];
};

void block_map_free(struct block_map *map)
{
    ARRAY_FOR_EACH (table, &map->tables)
        map_free(*table);
    ARRAY_FREE(&map->tables);
    ARRAY_FREE(&map->blocks);
    ARRAY_FREE(&map->pages);
    map_free(&map->pages_by_number);
    arena_free(&map->hot);
    arena_free(&map->cold);
    arena_free(&map->probes);
    map->step_store = NULL;
    map->stale_count = 0;
}

static struct block_page *page_at(const struct block_map *map, uint64_t address)
{
    return map_get_pointer(&map->pages_by_number, address / MEMORY_PAGE_SIZE);
}

static struct cached_block **bucket_at(struct block_page *page, uint64_t address)
{
    return &page->buckets[address % MEMORY_PAGE_SIZE / BUCKET_BYTES];
}

struct cached_block *block_map_add(struct block_map *map, const struct block *code)
{
    struct cached_block *block = ARENA_NEW(&map->hot, struct cached_block, 1);
    /* `code` is const, so that this copy is the only write to it. */
    memcpy((char *)block + offsetof(struct cached_block, code), code, sizeof *code);

    uint64_t address = block->code.location & map->address_mask;
    struct block_page *page = page_at(map, address);

    if (!page) {
        page = *ARRAY_PUSH(&map->pages) = ARENA_NEW(&map->cold, struct block_page, 1);
        page->start = align_down(address, MEMORY_PAGE_SIZE);
        map_put_pointer(&map->pages_by_number, address / MEMORY_PAGE_SIZE, page);
    }
    block->map = map;
    block->next_in_bucket = *bucket_at(page, address);
    *bucket_at(page, address) = block;

    *ARRAY_PUSH(&map->blocks) = block;
    return block;
}

struct map *block_map_new_table(struct block_map *map)
{
    return *ARRAY_PUSH(&map->tables) = ARENA_NEW(&map->hot, struct map, 1);
}

struct cached_block *block_map_find(const struct block_map *map, uint64_t location)
{
    struct block_page *page = page_at(map, location & map->address_mask);
    struct cached_block *block = page ? *bucket_at(page, location) : NULL;

    while (block && block->code.location != location)
        block = block->next_in_bucket;
    return block;
}

struct invalidation {
    struct block_map *map;
    uint64_t start, last;      /* The bytes that have changed. */
    uint64_t earliest, latest; /* Where a block that depends on them may start. */
    struct block_list *compiled;
};

/* An instruction with a size of 0 counts as one byte, so that its block can still be invalidated. */
static bool overlaps(const struct invalidation *change, const struct cached_block *block)
{
    const struct block_insn *last = block_last_insn(&block->code);
    uint64_t mask = change->map->address_mask;

    return block_lowest_address(&block->code, mask) <= change->last &&
           (last->location & mask) + MAX(last->size, 1) > change->start;
}

static void invalidate_in_bucket(const struct invalidation *change, struct cached_block **place)
{
    for (struct cached_block *block; (block = *place);) {
        if (!overlaps(change, block)) {
            place = &block->next_in_bucket;
            continue;
        }
        *place = block->next_in_bucket;
        block->is_stale = true;
        change->map->stale_count++;
        if (block->compiled)
            *ARRAY_PUSH(change->compiled) = block;
    }
}

static void invalidate_in_page(const struct invalidation *change, struct block_page *page)
{
    if (!page)
        return;

    uint64_t first = MAX(change->earliest, page->start), last = MIN(change->latest, page->start + MEMORY_PAGE_SIZE - 1);
    for (struct cached_block **bucket = bucket_at(page, first); first <= last && bucket <= bucket_at(page, last);
         bucket++)
        invalidate_in_bucket(change, bucket);
}

void block_map_invalidate(struct block_map *map, uint64_t start, uint64_t end, struct block_list *compiled)
{
    struct invalidation change = {
        .map = map,
        .start = start,
        .last = end - 1,
        .earliest = start - MIN(start, BLOCK_MAX_BYTES),
        .latest = end - 1 + MIN(UINT64_MAX - end, BLOCK_MAX_LOOK_BACK),
        .compiled = compiled,
    };
    uint64_t first = change.earliest / MEMORY_PAGE_SIZE, last = change.latest / MEMORY_PAGE_SIZE;

    /* A guest may unmap gigabytes at once, so walk whichever is shorter: the range, or the pages that hold code. */
    if (last - first < map->pages.count) {
        for (uint64_t number = first; number <= last; number++)
            invalidate_in_page(&change, page_at(map, number * MEMORY_PAGE_SIZE));
    } else {
        ARRAY_FOR_EACH (page, &map->pages)
            invalidate_in_page(&change, *page);
    }
}
