/* Chooses a cut from a histogram of the scores, which needs no sorting. */
#include "cpu/calls/tree/scores.h"

#include "support/base/bits.h"

/* Scores are counted in bins by their leading bits, as if they were floating-point numbers. */
enum {
    MANTISSA_BITS = 4,
    BIN_COUNT = 64 << MANTISSA_BITS,
};

/* A higher score never has a lower bin. The exponent is the shift that leaves at most MANTISSA_BITS bits. */
static unsigned bin_of(uint64_t score)
{
    unsigned exponent = 64 - MANTISSA_BITS - __builtin_clzll(score | low_mask(MANTISSA_BITS));
    return exponent << MANTISSA_BITS | score >> exponent;
}

/* The highest score that falls in a bin. */
static uint64_t highest_in(unsigned bin)
{
    unsigned exponent = bin >> MANTISSA_BITS;
    return (bin & low_mask(MANTISSA_BITS)) << exponent | low_mask(exponent);
}

uint64_t scores_choose_cut(const uint64_t *scores, size_t count, size_t room)
{
    uint32_t bins[BIN_COUNT] = { 0 };
    unsigned bin = BIN_COUNT - 1;

    for (size_t i = 0; i < count; i++)
        bins[bin_of(scores[i])] += scores[i] != SCORE_PINNED;
    for (; bin > 0 && bins[bin] <= room; bin--)
        room -= bins[bin];
    return highest_in(bin);
}
