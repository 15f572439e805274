/* An amount of simulated work by the static schedule, as C counts it and as compiled code does. */
#pragma once

#include <stdalign.h>
#include <stdint.h>

struct cost {
    uint64_t cycles;
    uint64_t instructions;
    /* Parts of `cycles`, by cause. They wrap around, so only the difference between two near moments has a meaning. */
    uint32_t dependency_cycles, mul_div_cycles;
};

static inline struct cost cost_add(struct cost a, struct cost b)
{
    return (struct cost){ a.cycles + b.cycles, a.instructions + b.instructions,
                          a.dependency_cycles + b.dependency_cycles, a.mul_div_cycles + b.mul_div_cycles };
}

static inline struct cost cost_subtract(struct cost a, struct cost b)
{
    return (struct cost){ a.cycles - b.cycles, a.instructions - b.instructions,
                          a.dependency_cycles - b.dependency_cycles, a.mul_div_cycles - b.mul_div_cycles };
}

/*
 * A small cost, with all four of its numbers in 128 bits, so that compiled code adds two costs with one instruction:
 *
 *     |  cycles  | dependency_cycles |      | instructions | mul_div_cycles |
 *      63      32 31                0        63          32 31             0
 *
 * Each word is its high number times 2^32, plus its low one. So packed costs add and subtract as the costs do, be they
 * positive or negative.
 */
struct packed_cost {
    alignas(16) uint64_t words[2];
};

/* Each number must fit in 32 bits, with its sign. */
static inline struct packed_cost cost_pack(struct cost cost)
{
    return (struct packed_cost){ { (cost.cycles << 32) + (int32_t)cost.dependency_cycles,
                                   (cost.instructions << 32) + (int32_t)cost.mul_div_cycles } };
}

/* Undoes cost_pack. */
static inline struct cost cost_unpack(struct packed_cost packed)
{
    int32_t dependency_cycles = (int32_t)packed.words[0], mul_div_cycles = (int32_t)packed.words[1];

    return (struct cost){ (int64_t)(packed.words[0] - dependency_cycles) >> 32,
                          (int64_t)(packed.words[1] - mul_div_cycles) >> 32, dependency_cycles, mul_div_cycles };
}

static inline struct packed_cost packed_cost_add(struct packed_cost a, struct packed_cost b)
{
    return (struct packed_cost){ { a.words[0] + b.words[0], a.words[1] + b.words[1] } };
}
