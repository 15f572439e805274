/*
 * The code for each target of a computed branch, in a hash table that is simple enough for compiled code to search. So
 * a switch, a virtual call or an interpreter's dispatch stays in compiled code, and costs a few host instructions.
 *
 * The table has linear probing, and a key's *home* is the entry that its hash names. Compiled code tests the home in
 * line, and the entries after it out of line, up to a free one. Most branches have one or two keys and a few have
 * thousands, so each table starts empty, and grows to keep nearly every key at home.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TARGET_CACHE_NO_KEY UINT64_MAX /* Marks a free entry. */

/*
 * The two hashes, which are of 32 bits. *Near* keys lie in one function and differ in their low bits, so key <<
 * NEAR_HASH_SHIFT is enough for them: instructions that are 2 bytes apart get neighbouring 16-byte entries. Other keys
 * have (key * FAR_HASH_FACTOR) >> FAR_HASH_SHIFT.
 */
enum {
    NEAR_HASH_SHIFT = 3,
    FAR_HASH_FACTOR = 0x61c88647, /* 2^32 over the square of the golden ratio, as in Fibonacci hashing. */
    FAR_HASH_SHIFT = 12,
};

struct target_cache_entry {
    uint64_t key;      /* A location in the guest. */
    const void *value; /* The code that goes there. */
};

struct target_cache {
    const struct target_cache_entry *entries; /* Spare ones follow the homes. The very last is always free. */
    uint32_t offset_mask;                     /* The offset in bytes of a key's home is its hash under this mask. */
    uint32_t count : 31;
    bool keys_are_near : 1;
};

void target_cache_init(struct target_cache *cache, bool keys_are_near);
void target_cache_free(struct target_cache *cache);
/* Replaces the key's value if it has one. */
void target_cache_put(struct target_cache *cache, uint64_t key, const void *value);
