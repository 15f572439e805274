/* Sorting by an integer key, for where qsort's calls of a comparison would take most of the time. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct sort_item {
    uint64_t key;
    void *item;
};

/* Sorts with the least key first. Items with equal keys keep their order. */
void sort_by_key(struct sort_item *items, size_t count);

/* The indices of the keys, in the order that sort_by_key gives. Release them with free. */
uint32_t *sort_order(const uint64_t *keys, size_t count);

/* The key that puts the greatest value first. */
static inline uint64_t sort_descending(uint64_t value)
{
    return UINT64_MAX - value;
}
