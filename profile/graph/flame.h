/* Where the boxes of a flame graph go. It draws nothing, and knows no fonts or pixels. */
#pragma once

#include "profile/graph/stacks.h"

struct flame_view {
    size_t event;     /* The event whose inclusive cost is a box's width. */
    uint32_t zoom;    /* The node that takes the whole width, as its ancestors then do. 0 shows everything. */
    double width;     /* The width of the whole graph, in any unit. */
    double min_width; /* A narrower box is left out, with all that stands on it. */
};

struct flame_box {
    uint32_t node;
    uint32_t level; /* The root's is 0. */
    double left, width;
};

struct flame {
    ARRAY(struct flame_box) boxes; /* Depth first, and so from left to right on each level. */
    uint32_t level_count;
};

/* Takes time in proportion to the boxes and their children, not to the size of the tree. */
void flame_lay_out(struct flame *flame, const struct stacks *stacks, const struct flame_view *view);
void flame_free(struct flame *flame);

/* A function's colour, as 0xRRGGBB: orange in the program, blue in its libraries, and a shade that follows its name. */
uint32_t flame_function_colour(const struct graph *graph, uint32_t function);
/* The colour of a node's function; grey if it has none. */
uint32_t flame_colour(const struct stacks *stacks, uint32_t node);
