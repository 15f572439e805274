/*
 * The code for each target of a computed branch, in a hash table that is simple enough for generated code to search.
 * That tests a key's home entry in line, and the entries after it out of line, up to a free one. Most branches have one
 * or two keys and a few have thousands, so each table starts empty, and grows to keep nearly every key at home.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SITE_CACHE_NO_KEY UINT64_MAX /* Marks a free entry. */

/* The hashes of targets. Those in one function differ in their low bits, so a shift is enough for them. */
enum {
    NEAR_HASH_SHIFT = 3,
    FAR_HASH_FACTOR = 0x61c88647,
    FAR_HASH_SHIFT = 12,
};

struct site_cache_entry {
    uint64_t key;
    const void *value;
};

struct site_cache {
    const struct site_cache_entry *entries; /* Some more follow the last home. The very last is always free. */
    uint32_t offset_mask;                   /* The offset in bytes of a key's home is its hash under this mask. */
    uint32_t count : 31;
    bool keys_are_near : 1;
};

void site_cache_init(struct site_cache *cache, bool keys_are_near);
void site_cache_free(struct site_cache *cache);
/* Replaces the key's value if it has one. */
void site_cache_put(struct site_cache *cache, uint64_t key, const void *value);
