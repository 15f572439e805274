/*
 * A hash table from 64-bit keys to 64-bit values. A zeroed map is empty. A missing key has the value 0, which cannot be
 * stored, so a map of indices holds each index plus 1.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct map_entry {
    uint64_t key;
    uint64_t value; /* 0 marks a free entry. */
};

struct map {
    struct map_entry *entries;
    size_t count;
    size_t capacity;
};

uint64_t map_get(const struct map *map, uint64_t key);
void map_put(struct map *map, uint64_t key, uint64_t nonzero_value);
void map_remove(struct map *map, uint64_t key);
struct map map_copy(const struct map *map);
void map_free(struct map *map);

static inline void *map_get_pointer(const struct map *map, uint64_t key)
{
    return (void *)(uintptr_t)map_get(map, key);
}

static inline void map_put_pointer(struct map *map, uint64_t key, const void *pointer)
{
    map_put(map, key, (uintptr_t)pointer);
}
