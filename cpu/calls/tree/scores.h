/*
 * Which stacks keep their place when there is no room for all. This is Misra and Gries's summary of frequent items.
 *
 * A stack's score is its inclusive cycles less its debt. When room is short, a cut is chosen that leaves few enough
 * scores above it. The stacks at or below the cut go, and the others add it to their debts. So a newcomer competes with
 * what the older stacks have earned lately, and no stack can lose more in all than the sum of the cuts.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define SCORE_PINNED UINT64_MAX /* The score of what must stay. It is above every cut, and takes none of the room. */

static inline uint64_t score_of(uint64_t cycles, uint64_t debt)
{
    return cycles > debt ? cycles - debt : 0;
}

/* A cut with at most `room` scores above it. It is at most an eighth higher than it has to be. */
uint64_t scores_choose_cut(const uint64_t *scores, size_t count, size_t room);
