/* Draws the table of functions, and the tables of the selected one's callers and callees. */
#include "sim/view/paint/tables.h"

#include <string.h>

/* In points. */
enum {
    BAR_MARGIN = 3,
    MIN_NAME_BESIDE_CALLS = 110,
};

enum {
    BAR_OPACITY = 120,
};

static const char *const column_titles[SORT_KEY_COUNT] = {
    [SORT_NAME] = "Name",
    [SORT_SELF] = "Self",
    [SORT_INCLUSIVE] = "Inclusive",
    [SORT_CALLS] = "Calls",
};

/* One row of a table, as it is being drawn. */
struct row {
    struct rect rect;
    bool is_selected;
};

static struct row begin_row(const struct painter *p, enum pane pane, size_t index, bool is_selected)
{
    struct row row = { rect_of_row(p, pane, index), is_selected };

    if (is_selected || is_hovered(p, pane, index))
        canvas_fill(&p->canvas, row.rect, is_selected ? COLOUR_SELECTION : COLOUR_HOVER);
    return row;
}

static struct pen row_pen(const struct row *row, uint32_t colour, enum alignment alignment)
{
    return ink(row->is_selected ? COLOUR_PAPER : colour, alignment);
}

static struct rect cell_below(const struct painter *p, const struct row *row, enum sort_key key)
{
    const struct rect *title = &p->layout->columns[key];
    return (struct rect){ title->x, row->rect.y, title->width, row->rect.height };
}

static void paint_figure(const struct painter *p, const struct row *row, struct rect cell, uint32_t colour,
                         const char *text, bool is_inexact)
{
    cut_right(&cell, pixels(p->layout, PADDING) / 2);
    canvas_print(&p->canvas, cell, row_pen(row, colour, ALIGN_RIGHT), "%s%s", mark_if(is_inexact), text);
}

/* A percentage, on a bar of that length. */
static void paint_share(const struct painter *p, const struct row *row, struct rect cell, double percent,
                        bool is_inexact)
{
    char text[sizeof "100.00%"];
    struct rect bar = rect_inset(cell, 0, pixels(p->layout, BAR_MARGIN));

    snprintf(text, sizeof text, "%.2f%%", MIN(percent, 100));
    if (!row->is_selected)
        canvas_tint(&p->canvas, cut_right(&bar, (int)(bar.width * percent / 100 + 0.5)), COLOUR_HEAT, BAR_OPACITY);
    paint_figure(p, row, cell, COLOUR_INK, text, is_inexact);
}

static uint32_t colour_of_change(const uint64_t figures[SIDE_COUNT])
{
    return figures[NEW] == figures[OLD] ? COLOUR_FAINT_INK : figures[NEW] > figures[OLD] ? COLOUR_GROWN : COLOUR_SHRUNK;
}

static void paint_amount(const struct painter *p, const struct row *row, struct rect cell,
                         const uint64_t figures[SIDE_COUNT], bool is_inexact)
{
    if (p->subject->is_comparison)
        paint_figure(p, row, cell, colour_of_change(figures), change_amount(figures[OLD], figures[NEW]).text,
                     is_inexact);
    else
        paint_figure(p, row, cell, COLOUR_FAINT_INK, grouped(figures[NEW]).text, is_inexact);
}

static void paint_cost(const struct painter *p, const struct row *row, struct rect cell,
                       const uint64_t figures[SIDE_COUNT], bool is_inexact)
{
    struct rect share = cut_right(&cell, p->layout->share_width);

    if (p->layout->shows_costs)
        paint_amount(p, row, cell, figures, is_inexact);
    if (p->subject->is_comparison)
        paint_figure(p, row, share, colour_of_change(figures), change_percent(figures[OLD], figures[NEW]).text,
                     is_inexact);
    else
        paint_share(p, row, share, percent_of(figures[NEW], p->subject->total[NEW]), is_inexact);
}

static void paint_column_titles(const struct painter *p)
{
    const struct view *view = p->view;
    struct rect heading = p->layout->panes[PANE_FUNCTIONS].heading;

    for (enum sort_key key = 0; key < SORT_KEY_COUNT; key++) {
        /* Unless the order is reversed, names rise and figures fall. */
        bool is_sorted = key == view->sort_key, is_rising = view->is_reversed != (key == SORT_NAME);
        struct pen pen =
            ink(is_sorted ? COLOUR_SELECTION : COLOUR_FAINT_INK, key == SORT_NAME ? ALIGN_LEFT : ALIGN_RIGHT);
        struct rect title = p->layout->columns[key];
        const char *mark = is_rising ? " \u2191" : " \u2193";

        if (p->hover.kind == HIT_COLUMN && p->hover.index == key)
            canvas_fill(&p->canvas, title, COLOUR_HOVER);
        title = rect_inset(title, pixels(p->layout, key == SORT_NAME ? PADDING : PADDING / 2), 0);
        canvas_print(&p->canvas, title, pen, "%s%s", column_titles[key], is_sorted ? mark : "");
    }
    canvas_fill(&p->canvas, cut_bottom(&heading, 1), COLOUR_RULE);
}

void paint_functions(const struct painter *p, enum pane pane, struct rect caption)
{
    const struct view *view = p->view;
    const struct subject *subject = p->subject;
    struct pen faint = ink(COLOUR_FAINT_INK, ALIGN_LEFT);

    if (view->search[0])
        canvas_print(&p->canvas, caption, faint, "%s of %s match, on the stack for %s%.2f%% of the run",
                     grouped(view->table.count).text, grouped(subject->entries.count).text,
                     mark_if(view->has_inexact_match_cost), percent_of(view->match_cost, subject->total[NEW]));
    else
        canvas_print(&p->canvas, caption, faint, "%s, by %s%s", grouped(subject->entries.count).text,
                     subject->is_comparison ? "change in " : "", subject->event_title);
    paint_column_titles(p);
    if (view->table.count == 0)
        paint_notice(p, pane, "No function has that in its name.");

    for (size_t index = view->first_rows[pane]; index < end_of_rows(p, pane); index++) {
        const struct entry *entry = &subject->entries.items[view->table.items[index]];
        struct row row = begin_row(p, pane, index, view->table.items[index] == view->selected);
        canvas_text(&p->canvas, padded(p, cell_below(p, &row, SORT_NAME)), row_pen(&row, COLOUR_INK, ALIGN_LEFT),
                    entry->label);
        paint_cost(p, &row, cell_below(p, &row, SORT_SELF), entry->self, false);
        paint_cost(p, &row, cell_below(p, &row, SORT_INCLUSIVE), entry->inclusive, entry->has_inexact_inclusive);
        paint_amount(p, &row, cell_below(p, &row, SORT_CALLS), entry->calls, false);
    }
}

/* The width of the column of calls, or 0 if it would leave the names too little room. */
static int width_of_calls(const struct painter *p, enum pane pane)
{
    uint64_t most = 0;

    ARRAY_FOR_EACH (neighbour, view_neighbours(p->view, pane))
        most = MAX(most, neighbour->calls);

    int width = pixels(p->layout, (double)strlen(grouped(most).text) * DIGIT_WIDTH + PADDING);
    int rest = p->layout->panes[pane].body.width - width - pixels(p->layout, SHARE_WIDTH);
    return rest >= pixels(p->layout, MIN_NAME_BESIDE_CALLS) ? width : 0;
}

void paint_neighbours(const struct painter *p, enum pane pane, struct rect caption)
{
    const struct view *view = p->view;
    const neighbour_list *neighbours = view_neighbours(view, pane);
    int calls_width = width_of_calls(p, pane);

    if (neighbours->count == 0) {
        paint_notice(p, pane, "None");
        return;
    }
    cut_right(&caption, p->layout->panes[pane].scrollbar.width / 2);
    canvas_text(&p->canvas, caption, ink(COLOUR_FAINT_INK, ALIGN_RIGHT), calls_width ? "calls, share of run" : "share");
    for (size_t index = view->first_rows[pane]; index < end_of_rows(p, pane); index++) {
        const struct neighbour *neighbour = &neighbours->items[index];
        struct row row = begin_row(p, pane, index, false);
        if (pane == view->focus && index == view->neighbour_cursor)
            canvas_outline(&p->canvas, row.rect, pixels(p->layout, 1), COLOUR_SELECTION);
        paint_share(p, &row, cut_right(&row.rect, pixels(p->layout, SHARE_WIDTH)),
                    percent_of(neighbour->inclusive, p->subject->total[NEW]), neighbour->has_inexact_inclusive);
        paint_figure(p, &row, cut_right(&row.rect, calls_width), COLOUR_FAINT_INK, grouped(neighbour->calls).text,
                     false);
        canvas_text(&p->canvas, padded(p, row.rect), ink(COLOUR_INK, ALIGN_LEFT),
                    p->subject->entries.items[neighbour->entry].label);
    }
}
