/* Open addressing with linear probing and Fibonacci hashing. The table doubles when it is two thirds full. */
#include "support/containers/map.h"

#include <assert.h>

#include "support/base/alloc.h"

/* The entry that holds the key, or the free one where it belongs. The capacity is a power of two. */
static struct map_entry *find(const struct map *map, uint64_t key)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    size_t index = (key * golden_ratio) >> (64 - __builtin_ctzll(map->capacity));

    while (map->entries[index].value != 0 && map->entries[index].key != key)
        index = (index + 1) & (map->capacity - 1);
    return &map->entries[index];
}

static void grow(struct map *map)
{
    struct map old = *map;

    map->capacity = old.capacity ? old.capacity * 2 : 8;
    map->entries = alloc_zeroed(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].value != 0)
            *find(map, old.entries[i].key) = old.entries[i];
    }
    free(old.entries);
}

uint64_t map_get(const struct map *map, uint64_t key)
{
    return map->count ? find(map, key)->value : 0;
}

void map_put(struct map *map, uint64_t key, uint64_t nonzero_value)
{
    assert(nonzero_value != 0);
    if (map->count * 3 >= map->capacity * 2)
        grow(map);

    struct map_entry *entry = find(map, key);
    if (entry->value == 0)
        map->count++;
    *entry = (struct map_entry){ key, nonzero_value };
}

/* A search stops at a free entry, so the entries after the removed one, up to the next free one, are put in again. */
void map_remove(struct map *map, uint64_t key)
{
    if (map_get(map, key) == 0)
        return;

    size_t index = find(map, key) - map->entries;
    map->entries[index].value = 0;
    map->count--;
    while (map->entries[index = (index + 1) & (map->capacity - 1)].value != 0) {
        struct map_entry moved = map->entries[index];
        map->entries[index].value = 0;
        *find(map, moved.key) = moved;
    }
}

struct map map_copy(const struct map *map)
{
    struct map copy = *map;

    if (map->entries)
        copy.entries = alloc_copy(map->entries, map->capacity * sizeof *map->entries);
    return copy;
}

void map_free(struct map *map)
{
    free(map->entries);
    *map = (struct map){ 0 };
}
