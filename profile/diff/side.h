/* The two profiles of a comparison. Arrays of SIDE_COUNT hold a figure as it was and as it is. */
#pragma once

enum side {
    OLD,
    NEW,
    SIDE_COUNT,
};

static inline enum side other_side(enum side side)
{
    return side == OLD ? NEW : OLD;
}

static inline const char *side_name(enum side side)
{
    return side == OLD ? "old" : "new";
}
