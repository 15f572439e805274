/* Draws the timeline. Each column of pixels in a lane is as high as the thread was busy in that column's time. */
#include "sim/view/paint/timeline.h"

#include "support/base/alloc.h"

/* In points. */
enum {
    TICK_SPACING = 110,
    LANE_MARGIN = 2,
    MIN_BAR_HEIGHT = 3,
};

/* One column of pixels in a thread's lane. */
struct column {
    /* The shares of its time for which the thread ran, and had the selected function on its stack. */
    double busy, selected;
    double longest; /* The share of the longest span in it, whose `function` gives the column its colour. */
    uint32_t function;
};

/* The first of 1, 2, 5, 10, 20, 50 and so on that is no smaller than `least`. */
static double round_step_up(double least)
{
    double power = 1;

    while (5 * power < least)
        power *= 10;
    return power >= least ? power : 2 * power >= least ? 2 * power : 5 * power;
}

static void paint_axis(const struct painter *p)
{
    const struct time_window *time = &p->view->time;
    const struct rect *plot = &p->layout->plot, *heading = &p->layout->panes[PANE_TIMELINE].heading;
    double cycles_per_ns = p->subject->profile->timeline.mhz / 1000.0;
    double least = time->length * pixels(p->layout, TICK_SPACING) / MAX(plot->width, 1);
    double step = round_step_up(least / cycles_per_ns) * cycles_per_ns;

    for (uint64_t tick = (uint64_t)(time->start / step); (double)tick * step < time->start + time->length; tick++) {
        int x = (int)view_time_to_x(p->view, (double)tick * step);
        if (x < plot->x)
            continue;

        struct time_text text = time_in_words(p->subject, (double)tick * step, step);
        struct rect label = { x + pixels(p->layout, PADDING) / 2, heading->y, plot->x + plot->width - x,
                              heading->height };
        canvas_fill(&p->canvas, (struct rect){ x, heading->y, 1, heading->height + plot->height }, COLOUR_DESK);
        if (canvas_text_width(&p->canvas, FONT_PLAIN, text.text) <= label.width)
            canvas_text(&p->canvas, label, ink(COLOUR_FAINT_INK, ALIGN_LEFT), tick == 0 ? "0" : text.text);
    }
}

static void add_span(const struct painter *p, struct column *columns, const struct profile_span *span)
{
    const struct rect *plot = &p->layout->plot;
    double left = MAX(view_time_to_x(p->view, (double)span->start) - plot->x, 0);
    double right = MIN(view_time_to_x(p->view, (double)(span->start + span->cycles)) - plot->x, plot->width);

    if (left >= right)
        return;
    for (int x = (int)left; x < right; x++) {
        struct column *column = &columns[x];
        double share = MIN(right, x + 1) - MAX(left, x);
        column->busy += share;
        if (span->node != PROFILE_NONE && p->view->is_inside[span->node])
            column->selected += share;
        if (share > column->longest) {
            column->longest = share;
            column->function = profile_node_function(p->subject->profile, span->node);
        }
    }
}

static int bar_height(const struct painter *p, double share, int most)
{
    return share > 0 ? MAX((int)(share * most + 0.5), pixels(p->layout, MIN_BAR_HEIGHT)) : 0;
}

static uint32_t colour_of_column(const struct painter *p, const struct column *column)
{
    const struct subject *subject = p->subject;
    uint32_t entry = subject_entry_of(subject, column->function);

    if (entry == PROFILE_NONE)
        return COLOUR_RULE;

    const uint64_t *self = subject->entries.items[entry].self;
    uint32_t colour = subject->is_comparison ? change_colour(self[OLD], self[NEW])
                                             : flame_function_colour(&subject->graph, column->function);
    return p->view->is_match[entry] ? colour : blend(colour, COLOUR_PAPER, FADED_OPACITY);
}

static void paint_lane(const struct painter *p, size_t thread, const struct column *columns)
{
    struct rect row = rect_of_row(p, PANE_TIMELINE, thread);
    struct rect name = cut_left(&row, p->layout->plot.x - row.x);
    struct rect lane = rect_inset(row, 0, pixels(p->layout, LANE_MARGIN));

    canvas_text(&p->canvas, padded(p, name), ink(COLOUR_INK, ALIGN_LEFT), p->subject->thread_names.items[thread]);
    canvas_fill(&p->canvas, (struct rect){ lane.x, lane.y + lane.height, lane.width, 1 }, COLOUR_RULE);
    for (int x = 0; x < lane.width; x++) {
        if (columns[x].busy == 0)
            continue;

        struct rect whole = { lane.x + x, lane.y, 1, lane.height };
        struct rect busy = cut_bottom(&whole, bar_height(p, columns[x].busy, lane.height));
        canvas_fill(&p->canvas, cut_bottom(&busy, bar_height(p, columns[x].selected, lane.height)), COLOUR_SELECTION);
        canvas_fill(&p->canvas, busy, colour_of_column(p, &columns[x]));
    }
}

void paint_timeline(const struct painter *p, enum pane pane, struct rect caption)
{
    const struct subject *subject = p->subject;
    size_t first = p->view->first_rows[pane], end = end_of_rows(p, pane), width = p->layout->plot.width;
    struct column *columns = alloc_zeroed((end - first) * width, sizeof *columns);
    double length = p->view->time.length;

    paint_legend(p, &caption, COLOUR_SELECTION, "selected function on the stack");
    canvas_print(&p->canvas, caption, ink(COLOUR_FAINT_INK, ALIGN_LEFT), "%s at %s MHz, stacks sampled every %s cycles",
                 time_in_words(subject, length, length / 100).text, grouped(subject->profile->timeline.mhz).text,
                 grouped(subject->profile->timeline.slot_cycles).text);
    paint_axis(p);
    ARRAY_FOR_EACH (span, &subject->profile->timeline.spans) {
        if (span->thread >= first && span->thread < end)
            add_span(p, columns + (span->thread - first) * width, span);
    }
    for (size_t thread = first; thread < end; thread++)
        paint_lane(p, thread, columns + (thread - first) * width);
    free(columns);
}
