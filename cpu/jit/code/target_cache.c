/* Fills and grows the tables that compiled code searches. */
#include "cpu/jit/code/target_cache.h"

#include "support/base/alloc.h"

/* If a new key's home is taken, the table grows, but only while it has fewer than this many homes for each key. */
enum {
    MAX_NEAR_HOMES = 32, /* A guest interpreter's handlers are often aligned, and then hash to few homes. */
    MAX_FAR_HOMES = 4,
};

/* Shared by all caches that are still empty, so that searching one needs no special case. */
static const struct target_cache_entry no_entry = { TARGET_CACHE_NO_KEY, NULL };

void target_cache_init(struct target_cache *cache, bool keys_are_near)
{
    *cache = (struct target_cache){ .entries = &no_entry, .keys_are_near = keys_are_near };
}

void target_cache_free(struct target_cache *cache)
{
    if (cache->entries != &no_entry)
        free((void *)cache->entries);
    target_cache_init(cache, cache->keys_are_near);
}

static size_t home_count(const struct target_cache *cache)
{
    return cache->offset_mask / sizeof no_entry + 1;
}

/* How many entries follow the last home. A table has fewer keys than that, so every search ends at a free entry. */
static size_t spare_count(size_t homes)
{
    return homes / 2 + 1;
}

static struct target_cache_entry *home_of(const struct target_cache *cache, uint64_t key)
{
    uint32_t hash = cache->keys_are_near ? key << NEAR_HASH_SHIFT : (uint32_t)(key * FAR_HASH_FACTOR) >> FAR_HASH_SHIFT;
    return (struct target_cache_entry *)&cache->entries[(hash & cache->offset_mask) / sizeof no_entry];
}

/* The entry that holds the key, or the free one where it belongs. */
static struct target_cache_entry *probe(const struct target_cache *cache, uint64_t key)
{
    struct target_cache_entry *entry = home_of(cache, key);

    while (entry->key != key && entry->key != TARGET_CACHE_NO_KEY)
        entry++;
    return entry;
}

static void resize(struct target_cache *cache, size_t homes)
{
    struct target_cache old = *cache;
    size_t size = homes + spare_count(homes);
    struct target_cache_entry *entries = alloc_resize(NULL, size, sizeof *entries);

    for (size_t i = 0; i < size; i++)
        entries[i] = no_entry;
    cache->entries = entries;
    cache->offset_mask = (homes - 1) * sizeof *entries;
    for (size_t i = 0, left = old.count; left > 0; i++) {
        if (old.entries[i].key != TARGET_CACHE_NO_KEY) {
            *probe(cache, old.entries[i].key) = old.entries[i];
            left--;
        }
    }
    target_cache_free(&old);
}

static bool must_grow_for(const struct target_cache *cache, uint64_t key)
{
    size_t homes = home_count(cache), count = cache->count + 1;

    if (count >= spare_count(homes))
        return true;
    return probe(cache, key) != home_of(cache, key) &&
           homes < count * (cache->keys_are_near ? MAX_NEAR_HOMES : MAX_FAR_HOMES);
}

void target_cache_put(struct target_cache *cache, uint64_t key, const void *value)
{
    if (probe(cache, key)->key != key) {
        while (must_grow_for(cache, key))
            resize(cache, 2 * home_count(cache));
        cache->count++;
    }
    *probe(cache, key) = (struct target_cache_entry){ key, value };
}
