/* Arithmetic on rectangles. */
#include "sim/view/state/rect.h"

#include "support/base/bits.h"

struct rect rect_inset(struct rect rect, int sides, int top_and_bottom)
{
    return (struct rect){ rect.x + sides, rect.y + top_and_bottom, MAX(rect.width - 2 * sides, 0),
                          MAX(rect.height - 2 * top_and_bottom, 0) };
}

struct rect rect_overlap(struct rect a, struct rect b)
{
    int x = MAX(a.x, b.x), right = MIN(a.x + a.width, b.x + b.width);
    int y = MAX(a.y, b.y), bottom = MIN(a.y + a.height, b.y + b.height);

    return (struct rect){ x, y, MAX(right - x, 0), MAX(bottom - y, 0) };
}

struct rect cut_left(struct rect *rect, int width)
{
    struct rect strip = { rect->x, rect->y, MIN(width, rect->width), rect->height };

    rect->x += strip.width;
    rect->width -= strip.width;
    return strip;
}

struct rect cut_right(struct rect *rect, int width)
{
    width = MIN(width, rect->width);
    rect->width -= width;
    return (struct rect){ rect->x + rect->width, rect->y, width, rect->height };
}

struct rect cut_top(struct rect *rect, int height)
{
    struct rect strip = { rect->x, rect->y, rect->width, MIN(height, rect->height) };

    rect->y += strip.height;
    rect->height -= strip.height;
    return strip;
}

struct rect cut_bottom(struct rect *rect, int height)
{
    height = MIN(height, rect->height);
    rect->height -= height;
    return (struct rect){ rect->x, rect->y + rect->height, rect->width, height };
}
