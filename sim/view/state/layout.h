/* Where the parts of the window lie, in pixels. It knows nothing of what they hold. */
#pragma once

#include <stddef.h>

#include "sim/view/state/rect.h"

/* In points, which are pixels at a scale of 1. */
enum {
    WINDOW_WIDTH = 1440,
    WINDOW_HEIGHT = 900,
    MIN_WINDOW_WIDTH = 760,
    MIN_WINDOW_HEIGHT = 520,
    FONT_SIZE = 12,
    DIGIT_WIDTH = 8,
    PADDING = 8,
    SHARE_WIDTH = 62, /* Of a percentage. */
};

/* In the order that Tab goes through them. */
enum pane {
    PANE_FLAME,
    PANE_TIMELINE,
    PANE_FUNCTIONS,
    PANE_CALLERS,
    PANE_CALLEES,
    PANE_CODE,
    PANE_COUNT,
};

/* Of the function table. */
enum sort_key {
    SORT_NAME,
    SORT_SELF,
    SORT_INCLUSIVE,
    SORT_CALLS,
    SORT_KEY_COUNT,
};

/* Every pane is a list of rows: the levels of the flame graph, the threads, and so on. A hidden one is all zeros. */
struct pane_layout {
    struct rect whole, title;
    struct rect heading; /* For the titles of columns, or the time axis. */
    struct rect body, scrollbar;
    int row_height;
};

struct layout_needs {
    int width, height;
    double scale;
    enum pane maximised; /* PANE_COUNT for none. */
    size_t level_count, thread_count;
    size_t cost_digits, call_digits; /* Of the longest figures, with their commas. */
    bool has_long_shares;            /* As changes are. */
};

struct layout {
    double scale;
    struct rect window, header, status;
    struct rect event_button, search, help_button;
    struct pane_layout panes[PANE_COUNT];
    struct rect columns[SORT_KEY_COUNT]; /* Their titles. */
    int share_width;
    bool shows_costs; /* A narrow table has room only for shares. */
    struct rect plot; /* The timeline's body, without the threads' names. */
};

void layout_compute(struct layout *layout, const struct layout_needs *needs);

/* How many rows fit whole. It is never 0. */
size_t layout_visible_rows(const struct pane_layout *pane);
/* By its place among those that are visible. */
struct rect layout_row(const struct pane_layout *pane, size_t place);
/* Empty if all rows are visible. */
struct rect layout_thumb(const struct pane_layout *pane, size_t first_row, size_t row_count);

static inline int pixels(const struct layout *layout, double points)
{
    return (int)(points * layout->scale + 0.5);
}
