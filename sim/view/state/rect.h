/* Rectangles and points, in pixels from the top left. A layout is made by cutting strips off rectangles. */
#pragma once

#include <stdbool.h>

struct rect {
    int x, y, width, height;
};

struct point {
    int x, y;
};

static inline bool rect_contains(struct rect rect, struct point point)
{
    return point.x >= rect.x && point.x - rect.x < rect.width && point.y >= rect.y && point.y - rect.y < rect.height;
}

struct rect rect_inset(struct rect rect, int sides, int top_and_bottom);
struct rect rect_overlap(struct rect a, struct rect b);

/* Each takes a strip off one side of a rectangle, as much as there is, and gives the strip. */
struct rect cut_left(struct rect *rect, int width);
struct rect cut_right(struct rect *rect, int width);
struct rect cut_top(struct rect *rect, int height);
struct rect cut_bottom(struct rect *rect, int height);
