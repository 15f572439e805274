/*
 * Items that cover disjoint ranges of addresses, in a balanced tree. A zeroed map is empty.
 *
 * An item is any structure that begins with `uint64_t start, end`, and is not empty. It stays where it is until it is
 * removed, and only this module may change its range. Each call takes time in proportion to the logarithm of the count.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct range_map {
    struct range_node *root;
    size_t count;
};

/* Visits, in order, the items that overlap a range. The body must not remove the item that it is given. */
#define RANGE_MAP_FOR_EACH_IN(type, item, map, low, high)                         \
    for (type *item = range_map_from(map, low); /* NOLINT(*-macro-parentheses) */ \
         (item) && (item)->start < (high); (item) = range_map_from(map, (item)->end))

#define RANGE_MAP_FOR_EACH(type, item, map) RANGE_MAP_FOR_EACH_IN (type, item, map, 0, UINT64_MAX)

/* The first item that ends above the address, or null. */
void *range_map_from(const struct range_map *map, uint64_t address);
/* The last item that ends at or below the address, or null. */
void *range_map_below(const struct range_map *map, uint64_t address);
/* The item that holds the address, or null. */
void *range_map_at(const struct range_map *map, uint64_t address);

/* Finds the highest `*start` at which `size` addresses between `low` and `high` are free. False if there is none. */
bool range_map_find_gap(const struct range_map *map, uint64_t size, uint64_t low, uint64_t high, uint64_t *start);
/* How many items do not start where the one before them ends. The first item is not counted. */
size_t range_map_gap_count(const struct range_map *map);

/* Stores a copy of an item whose range is free, and returns the copy. */
void *range_map_add(struct range_map *map, const void *item, size_t item_size);
void range_map_remove(struct range_map *map, void *item);
/* Moves an item's end, which must not pass the next item's start. */
void range_map_set_end(struct range_map *map, void *item, uint64_t end);
/* A map with a copy of each item, all of which have this size. */
struct range_map range_map_copy(const struct range_map *map, size_t item_size);
void range_map_free(struct range_map *map);
