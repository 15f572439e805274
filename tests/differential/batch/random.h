/* A seeded generator (SplitMix64), the same on every host. */
#pragma once

#include "support/base/bits.h"

struct random {
    uint64_t state;
};

static inline uint64_t random_bits(struct random *random)
{
    uint64_t value = random->state += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

static inline uint32_t random_below(struct random *random, uint32_t limit)
{
    return (random_bits(random) >> 32) * limit >> 32;
}

static inline bool random_one_in(struct random *random, uint32_t count)
{
    return random_below(random, count) == 0;
}

/* A stream of its own for each name, so that a row gets the same cases whichever others are run with it. */
static inline struct random random_for(uint64_t seed, const char *name)
{
    struct random random = { seed };
    for (; *name; name++)
        random.state = random_bits(&random) ^ (uint8_t)*name;
    return random;
}
