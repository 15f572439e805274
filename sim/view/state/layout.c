/*
 * Cuts the window into its parts.
 *
 *     +------------------- header -------------------+
 *     |                 flame graph                  |
 *     |                   timeline                   |
 *     |      functions      |          code          |
 *     | callers  | callees  |                        |
 *     +------------------- status -------------------+
 */
#include "sim/view/state/layout.h"

#include "support/base/bits.h"

/* In points. */
enum {
    HEADER_HEIGHT = 44,
    STATUS_HEIGHT = 26,
    BUTTON_MARGIN = 9,
    HELP_BUTTON_WIDTH = 64,
    EVENT_BUTTON_WIDTH = 150,
    GAP = 6,
    TITLE_HEIGHT = 26,
    HEADING_HEIGHT = 20,
    SCROLLBAR_WIDTH = 10,
    LONG_SHARE_WIDTH = 84,
    MIN_NAME_WIDTH = 170,
    THREAD_NAME_WIDTH = 160,
};

enum {
    MIN_LEVELS = 6, /* The flame graph asks for room for this many levels, even if it has fewer. */
    MAX_LANES = 6,  /* The timeline asks for room for at most this many threads. */
};

enum {
    FLAME_PERCENT = 36,      /* The most of the height that the flame graph takes. */
    TIMELINE_PERCENT = 22,   /* The most of the height that the timeline takes. */
    CODE_PERCENT = 53,       /* The code's share of the width. */
    NEIGHBOURS_PERCENT = 36, /* The callers' and callees' share of the height beside the code. */
};

static const struct {
    int row_height; /* In points. */
    bool has_heading;
} pane_kinds[PANE_COUNT] = {
    /* clang-format off */
    [PANE_FLAME]     = { 18, false },
    [PANE_TIMELINE]  = { 20, true },
    [PANE_FUNCTIONS] = { 20, true },
    [PANE_CALLERS]   = { 20, false },
    [PANE_CALLEES]   = { 20, false },
    [PANE_CODE]      = { 18, true },
    /* clang-format on */
};

static void place_header(struct view_layout *layout)
{
    struct rect rest = rect_inset(layout->header, pixels(layout, GAP), pixels(layout, BUTTON_MARGIN));

    layout->help_button = cut_right(&rest, pixels(layout, HELP_BUTTON_WIDTH));
    cut_right(&rest, pixels(layout, GAP));
    layout->search = cut_right(&rest, layout->header.width / 6);
    cut_right(&rest, pixels(layout, GAP));
    layout->event_button = cut_right(&rest, pixels(layout, EVENT_BUTTON_WIDTH));
}

/* The cell includes half the gap on each side. */
static void place_pane(struct view_layout *layout, enum pane kind, struct rect cell)
{
    struct pane_layout *pane = &layout->panes[kind];
    int half_gap = pixels(layout, GAP) / 2;

    pane->whole = rect_inset(cell, half_gap, half_gap);
    pane->row_height = pixels(layout, pane_kinds[kind].row_height);
    pane->body = rect_inset(pane->whole, 1, 1);
    pane->title = cut_top(&pane->body, pixels(layout, TITLE_HEIGHT));
    pane->heading = cut_top(&pane->body, pane_kinds[kind].has_heading ? pixels(layout, HEADING_HEIGHT) : 0);
    pane->scrollbar = cut_right(&pane->body, pixels(layout, SCROLLBAR_WIDTH));
    pane->heading.width = pane->body.width;
    /* The flame graph gets a left margin as wide as the scrollbar, which centres it. */
    if (kind == PANE_FLAME)
        cut_left(&pane->body, pixels(layout, SCROLLBAR_WIDTH));
}

/* The height of a pane's cell with that many rows, or with as many as fit in `most` pixels. */
static int height_for_rows(const struct view_layout *layout, enum pane kind, size_t rows, int most)
{
    int heading = pane_kinds[kind].has_heading ? HEADING_HEIGHT : 0;
    int frame = pixels(layout, 2 * GAP + TITLE_HEIGHT + heading), row = pixels(layout, pane_kinds[kind].row_height);

    return frame + row * (int)MIN(rows, (size_t)MAX((most - frame) / row, 1));
}

static void place_all_panes(struct view_layout *layout, const struct layout_needs *needs, struct rect rest)
{
    int flame =
        height_for_rows(layout, PANE_FLAME, MAX(needs->level_count, MIN_LEVELS), rest.height * FLAME_PERCENT / 100);
    int timeline = height_for_rows(layout, PANE_TIMELINE, MIN(needs->thread_count, MAX_LANES),
                                   rest.height * TIMELINE_PERCENT / 100);

    place_pane(layout, PANE_FLAME, cut_top(&rest, flame));
    if (needs->thread_count > 0)
        place_pane(layout, PANE_TIMELINE, cut_top(&rest, timeline));
    place_pane(layout, PANE_CODE, cut_right(&rest, rest.width * CODE_PERCENT / 100));

    struct rect neighbours = cut_bottom(&rest, rest.height * NEIGHBOURS_PERCENT / 100);
    place_pane(layout, PANE_FUNCTIONS, rest);
    place_pane(layout, PANE_CALLERS, cut_left(&neighbours, neighbours.width / 2));
    place_pane(layout, PANE_CALLEES, neighbours);
}

static void place_columns(struct view_layout *layout, const struct layout_needs *needs)
{
    const size_t title_digits = 7; /* "Calls", and the mark of the order. */
    struct rect rest = layout->panes[PANE_FUNCTIONS].heading;
    int calls = pixels(layout, (double)MAX(needs->call_digits, title_digits) * DIGIT_WIDTH + PADDING);
    int cost = pixels(layout, (double)MAX(needs->cost_digits, title_digits) * DIGIT_WIDTH + PADDING);

    layout->share_width = pixels(layout, needs->has_long_shares ? LONG_SHARE_WIDTH : SHARE_WIDTH);
    layout->shows_costs = rest.width - calls - 2 * (cost + layout->share_width) >= pixels(layout, MIN_NAME_WIDTH);

    int cost_column = layout->shows_costs ? layout->share_width + cost : pixels(layout, LONG_SHARE_WIDTH);
    bool shows_calls = rest.width - calls - 2 * cost_column >= pixels(layout, MIN_NAME_WIDTH);
    layout->columns[SORT_CALLS] = cut_right(&rest, shows_calls ? calls : 0);
    layout->columns[SORT_INCLUSIVE] = cut_right(&rest, cost_column);
    layout->columns[SORT_SELF] = cut_right(&rest, cost_column);
    layout->columns[SORT_NAME] = rest;
}

void layout_compute(struct view_layout *layout, const struct layout_needs *needs)
{
    struct rect rest = { 0, 0, needs->width, needs->height };

    *layout = (struct view_layout){ .scale = needs->scale, .window = rest };
    layout->header = cut_top(&rest, pixels(layout, HEADER_HEIGHT));
    layout->status = cut_bottom(&rest, pixels(layout, STATUS_HEIGHT));
    place_header(layout);

    rest = rect_inset(rest, pixels(layout, GAP) / 2, pixels(layout, GAP) / 2);
    if (needs->maximised == PANE_COUNT)
        place_all_panes(layout, needs, rest);
    else
        place_pane(layout, needs->maximised, rest);
    place_columns(layout, needs);
    layout->plot = layout->panes[PANE_TIMELINE].body;
    cut_left(&layout->plot, pixels(layout, THREAD_NAME_WIDTH));
}

size_t layout_visible_rows(const struct pane_layout *pane)
{
    return pane->row_height == 0 ? 1 : MAX(pane->body.height / pane->row_height, 1);
}

struct rect layout_row(const struct pane_layout *pane, size_t place)
{
    return (struct rect){ pane->body.x, pane->body.y + (int)place * pane->row_height, pane->body.width,
                          pane->row_height };
}

struct rect layout_thumb(const struct pane_layout *pane, size_t first_row, size_t row_count)
{
    size_t visible = layout_visible_rows(pane);
    struct rect thumb = pane->scrollbar;

    if (row_count <= visible)
        return (struct rect){ 0 };
    thumb.height = MIN(MAX((int)(thumb.height * visible / row_count), pane->row_height), thumb.height);
    thumb.y += (int)((pane->scrollbar.height - thumb.height) * first_row / (row_count - visible));
    return thumb;
}
