/* The pages that an address space has touched. The first touch of any other is a page fault. A zeroed set is empty. */
#pragma once

#include <stdbool.h>

#include "support/containers/map.h"

struct touched_pages {
    struct map words; /* By a page's number divided by 64: a bit for each of 64 pages. */
};

/* Adds a page, given by its number, and gives whether it was new. */
bool touched_pages_add(struct touched_pages *pages, uint64_t page);
/* Removes the pages from `first` up to `end`. */
void touched_pages_remove(struct touched_pages *pages, uint64_t first, uint64_t end);
/* Makes the `count` pages from `to` on touched, where those from `from` on are. The two ranges must not overlap. */
void touched_pages_copy(struct touched_pages *pages, uint64_t from, uint64_t to, uint64_t count);
void touched_pages_free(struct touched_pages *pages);

/* A range of addresses, and who is told of each run of touched addresses in it. */
struct touch_search {
    uint64_t start, end;
    uint64_t page_size;
    void (*visit)(void *context, uint64_t start, uint64_t end);
    void *context;
};

void touched_pages_visit(const struct touched_pages *pages, const struct touch_search *search);
