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
    SHARE_WIDTH = 62, /* The width of a column of percentages. */
};

/* The panes, in the order that Tab goes through them. */
enum pane {
    PANE_FLAME,
    PANE_TIMELINE,
    PANE_FUNCTIONS,
    PANE_CALLERS,
    PANE_CALLEES,
    PANE_CODE,
    PANE_COUNT,
};

/* The columns of the function table, each of which it can be sorted by. The keys 1 to 4 choose them in this order. */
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

/* What a layout depends on. */
struct layout_needs {
    int width, height;
    double scale;
    enum pane maximised;              /* PANE_COUNT for none. */
    size_t level_count, thread_count; /* The rows of the flame graph and of the timeline. */
    size_t cost_digits, call_digits;  /* The lengths of the longest figures, with their commas. */
    bool has_long_shares;             /* The percentages are changes, which need a wider column. */
};

struct view_layout {
    double scale;
    struct rect window, header, status;
    struct rect event_button, search, help_button;
    struct pane_layout panes[PANE_COUNT];
    struct rect columns[SORT_KEY_COUNT]; /* The titles of the function table's columns. */
    int share_width;
    bool shows_costs; /* A narrow table has room only for shares. */
    struct rect plot; /* The timeline's body, without the threads' names. */
};

void layout_compute(struct view_layout *layout, const struct layout_needs *needs);

/* How many rows fit whole. It is never 0. */
size_t layout_visible_rows(const struct pane_layout *pane);
/* The rectangle of a row, by its place among those that are visible. */
struct rect layout_row(const struct pane_layout *pane, size_t place);
/* The thumb of a pane's scrollbar, which is empty if all rows are visible. */
struct rect layout_thumb(const struct pane_layout *pane, size_t first_row, size_t row_count);

static inline int pixels(const struct view_layout *layout, double points)
{
    return (int)(points * layout->scale + 0.5);
}
