/* How much code has changed, which tells a patch from other code at the same address. */
#pragma once

#include <string.h>

#include "support/base/bits.h"

struct similarity {
    size_t words, changed;
};

/* Compares more bytes, a word at a time. */
static inline void similarity_add(struct similarity *similarity, const uint8_t *before, const uint8_t *after,
                                  size_t size)
{
    for (size_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
        similarity->words++;
        similarity->changed += memcmp(before + offset, after + offset, MIN(size - offset, sizeof(uint32_t))) != 0;
    }
}

/*
 * Whether more than half the words have changed. One changed word is always a patch. Code that has changed by a quarter
 * to a half is neither other code nor the same code.
 */
static inline bool similarity_is_other_code(struct similarity similarity)
{
    return similarity.changed > 1 && 2 * similarity.changed > similarity.words;
}

/* Less than a quarter of the words have changed. */
static inline bool similarity_is_same_code(struct similarity similarity)
{
    return similarity.words > 0 && 4 * similarity.changed < similarity.words;
}
