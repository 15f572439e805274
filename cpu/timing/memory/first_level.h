/*
 * A first-level cache and its TLB, for instructions or for data. Both are set-associative, and hold only tags. The TLB
 * replaces what was least recently used, and so do most caches. They share a filter (see filter.h), in which a line is
 * *shown* or not.
 *
 * Uses of a shown line are recorded in the filter alone. So a line's last use is in its slot for as long as it is
 * shown, and a page's last use is the latest of its own and those of its shown lines. A line is shown only while its
 * page is in the TLB.
 */
#pragma once

#include "cpu/timing/core/parts.h"
#include "cpu/timing/memory/filter.h"

enum {
    PAGE_HINTS = 1024,
    SPACE_SHIFT = 48, /* In a tag, the number of the address space goes above the bits of the address. */
};

struct tlb_way {
    uint64_t tag;      /* The page's address, with the address space on top. */
    uint64_t last_use; /* Without the uses of the lines that are shown. */
    uint64_t shown_count;
    uint64_t shown; /* The page has up to 64 equal parts. A bit is set for each that may have a shown line. */
};

struct cache_way {
    uint64_t tag;       /* The line's address, with the address space on top. */
    uint64_t *last_use; /* Points into the filter if the line is shown, and otherwise to `hidden_use`. */
    uint64_t hidden_use;
    struct tlb_way *page; /* Null unless the line is shown. */
};

enum {
    TAG_NONE = 1, /* In an empty way. No line or page starts at an odd address. */
};

/*
 * Some of the least recently used ways of a set, oldest first, as they were at some time. A way that has been used
 * since is newer than all the rest, so the first that has not is the oldest of the set.
 */
struct victim_queue {
    struct queued_way {
        struct cache_way *way;
        uint64_t last_use;
    } * ways, *next, *end;
};

struct first_level {
    uint64_t space; /* The running address space's number << SPACE_SHIFT. */

    struct cache_way *ways; /* Set by set. Null if there is no cache. */
    unsigned way_count;     /* In each set. */
    uint64_t set_mask;
    uint16_t *hidden_counts; /* For each set: how many of its ways have no shown line. */
    enum replacement replacement;
    uint16_t *next_ways; /* For each set: the way whose turn it is to be replaced. */
    uint64_t random_state;
    struct victim_queue *queues; /* Null, or one for each set, if sets are too large to search at each miss. */

    struct tlb_way *pages; /* Set by set. Null if there is no TLB. */
    unsigned page_way_count, page_shift;
    unsigned part_shift; /* For the parts of `shown` in a tlb_way. */
    uint64_t page_set_mask;

    struct line_filter filter;
    struct tlb_way *page_hints[PAGE_HINTS]; /* By the low bits of a page's number: where such a page was found last. */
};

/* The level must be zeroed. A size of 0 means no cache, and 0 entries no TLB. */
void first_level_init(struct first_level *level, const struct cache_figures *cache, const struct tlb_figures *tlb);
void first_level_free(struct first_level *level);

/* Address spaces share no lines and no pages. */
void first_level_enter_space(struct first_level *level, uint64_t number);
/* Takes the pages that overlap a range of some address space out of the TLB. */
void first_level_drop_pages(struct first_level *level, uint64_t space_number, uint64_t start, uint64_t end);

/* Gives the page's entry the place of the least recently used of its set. */
struct tlb_way *first_level_add_page(struct first_level *level, uint64_t address);
/* Takes every line out of the filter, and none out of the cache. */
void first_level_empty_filter(struct first_level *level);
/* Empties a slot of the filter that is in use. */
void first_level_free_slot(struct first_level *level, struct filter_slot *slot);

/* Searches the TLB for the page that holds an address. Null if it is not there. */
struct tlb_way *first_level_search_pages(struct first_level *level, uint64_t address);

/* The way of the TLB that has an address's page, or null. */
static inline struct tlb_way *first_level_find_page(struct first_level *level, uint64_t address)
{
    uint64_t number = address >> level->page_shift;
    struct tlb_way *hint = level->page_hints[number % PAGE_HINTS];

    return hint->tag == (number << level->page_shift) + level->space ? hint : first_level_search_pages(level, address);
}

static inline size_t first_level_set_of(const struct first_level *level, uint64_t line)
{
    return line >> level->filter.line_shift & level->set_mask;
}

/* The way that holds a line, or null. A line is given by the address of its first byte. */
struct cache_way *first_level_find_line(const struct first_level *level, uint64_t line);

/* Gives a set's queue at least one way. */
void first_level_fill_queue(struct first_level *level, size_t set);

/* The least recently used way of a set that has a queue. The caller must replace its line. */
static inline struct cache_way *first_level_take_oldest_of_many(struct first_level *level, size_t set)
{
    for (struct victim_queue *queue = &level->queues[set];;) {
        if (queue->next == queue->end)
            first_level_fill_queue(level, set);

        const struct queued_way *oldest = queue->next++;
        if (*oldest->way->last_use == oldest->last_use)
            return oldest->way;
    }
}

/* The least recently used way of a set. The search leaves the host no branch to mispredict. */
static inline struct cache_way *first_level_oldest_way(const struct first_level *level, size_t set)
{
    struct cache_way *first = &level->ways[set * level->way_count], *oldest = first;
    uint64_t oldest_use = *first->last_use;

    for (struct cache_way *way = first + 1; way < first + level->way_count; way++) {
        uint64_t use = *way->last_use;
        oldest = use < oldest_use ? way : oldest;
        oldest_use = MIN(use, oldest_use);
    }
    return oldest;
}

/* The way to replace in a cache that does not go by use. */
struct cache_way *first_level_next_way(struct first_level *level, size_t set);

static inline struct cache_way *first_level_victim(struct first_level *level, size_t set)
{
    if (level->replacement != REPLACE_LEAST_RECENT)
        return first_level_next_way(level, set);
    return level->queues ? first_level_take_oldest_of_many(level, set) : first_level_oldest_way(level, set);
}

/* Takes a way's line out of the filter, if it is shown. */
static inline void first_level_hide(struct first_level *level, struct cache_way *way)
{
    if (way->last_use == &way->hidden_use)
        return;
    way->hidden_use = *way->last_use;
    way->last_use = &way->hidden_use;
    level->hidden_counts[first_level_set_of(level, way->tag)]++;
    filter_clear_slot(&level->filter, filter_slot_of(&level->filter, way->tag));
    if (way->page) {
        way->page->last_use = MAX(way->page->last_use, way->hidden_use);
        way->page->shown_count--;
    }
    way->page = NULL;
}

/*
 * Puts a line that is not shown in the filter, with a use. The way is null for a line that needs no cache, and the page
 * is null if there is no TLB.
 */
static inline void first_level_show(struct first_level *level, uint64_t line, struct cache_way *way,
                                    struct tlb_way *page, uint64_t use)
{
    struct filter_slot *slot = filter_slot_of(&level->filter, line);

    if (filter_slot_is_used(&level->filter, slot))
        first_level_free_slot(level, slot);
    *slot = (struct filter_slot){ line, use };
    if (way) {
        way->last_use = &slot->last_use;
        way->page = page;
        level->hidden_counts[first_level_set_of(level, line)]--;
    }
    if (page) {
        page->shown |= (uint64_t)1 << ((line - page->tag + level->space) >> level->part_shift);
        page->shown_count++;
    }
}
