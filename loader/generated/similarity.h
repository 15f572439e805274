/* How much code has changed, which tells a patch from other code at the same address. */
#pragma once

#include <string.h>

#include "support/base/bits.h"

struct likeness {
    size_t words, changed;
};

static inline void likeness_add(struct likeness *likeness, const uint8_t *before, const uint8_t *after, size_t size)
{
    for (size_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
        likeness->words++;
        likeness->changed += memcmp(before + offset, after + offset, MIN(size - offset, sizeof(uint32_t))) != 0;
    }
}

/* Code that has changed somewhat is neither surely other code nor surely the same. */
static inline bool likeness_is_other_code(struct likeness likeness)
{
    return likeness.changed > 1 && 2 * likeness.changed > likeness.words;
}

static inline bool likeness_is_same_code(struct likeness likeness)
{
    return likeness.words > 0 && 4 * likeness.changed < likeness.words;
}
