/*
 * A first-level cache and its TLB, for instructions or for data. Both are set-associative, hold only tags, and replace
 * what was least recently used. They share a filter (see filter.h), in which a line is *shown* or not.
 *
 * Uses of a shown line are recorded in the filter alone. So a line's last use is in its slot for as long as it is
 * shown, and a page's last use is the latest of its own and those of its shown lines. A line is shown only while its
 * page is in the TLB.
 */
#pragma once

#include "cpu/timing/core/parts.h"
#include "cpu/timing/memory/filter.h"

enum {
    SPACE_SHIFT = 44, /* In a tag, the number of the address space goes above the bits of the address. */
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

struct first_level {
    uint64_t space; /* The running address space's number << SPACE_SHIFT. */

    struct cache_way *ways; /* Set by set. Null if there is no cache. */
    unsigned way_count;     /* In each set. */
    uint64_t set_mask;

    struct tlb_way *pages; /* Set by set. Null if there is no TLB. */
    unsigned page_way_count, page_shift;
    unsigned part_shift; /* For the parts of `shown` in a tlb_way. */
    uint64_t page_set_mask;

    struct line_filter filter;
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
/* Empties a slot of the filter that is in use. */
void first_level_free_slot(struct first_level *level, struct filter_slot *slot);

/* The searches below look at every way, and leave no loop early, so that the host has no branch to mispredict. */

static inline struct tlb_way *first_level_page_set(const struct first_level *level, uint64_t address)
{
    return &level->pages[(address >> level->page_shift & level->page_set_mask) * level->page_way_count];
}

/* The entry for the page that holds an address, or null. */
static inline struct tlb_way *first_level_find_page(const struct first_level *level, uint64_t address)
{
    struct tlb_way *set = first_level_page_set(level, address), *found = NULL;
    uint64_t tag = (address >> level->page_shift << level->page_shift) + level->space;

    for (struct tlb_way *entry = set; entry < set + level->page_way_count; entry++)
        found = entry->tag == tag ? entry : found;
    return found;
}

static inline struct cache_way *first_level_set(const struct first_level *level, uint64_t line)
{
    return &level->ways[(line >> level->filter.line_shift & level->set_mask) * level->way_count];
}

/*
 * The way that holds a line, or if none does, the least recently used of its set. A line is given by the address of its
 * first byte.
 */
static inline struct cache_way *first_level_choose_way(const struct first_level *level, uint64_t line)
{
    struct cache_way *set = first_level_set(level, line), *best = set;
    uint64_t tag = line + level->space, best_rank = UINT64_MAX;

    for (struct cache_way *way = set; way < set + level->way_count; way++) {
        uint64_t rank = (*way->last_use + 1) & -(uint64_t)(way->tag != tag); /* 0 for the line's own way. */
        best = rank < best_rank ? way : best;
        best_rank = MIN(rank, best_rank);
    }
    return best;
}

/* Takes a way's line out of the filter, if it is shown. */
static inline void first_level_hide(struct first_level *level, struct cache_way *way)
{
    if (way->last_use == &way->hidden_use)
        return;
    way->hidden_use = *way->last_use;
    way->last_use = &way->hidden_use;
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
    }
    if (page) {
        page->shown |= (uint64_t)1 << ((line - page->tag + level->space) >> level->part_shift);
        page->shown_count++;
    }
}
