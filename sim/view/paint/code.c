/* Draws the code pane: columns of figures, a bar of causes, and then the source line or the instruction. */
#include "sim/view/paint/code.h"

#include <inttypes.h>
#include <string.h>

#include "profile/names/names.h"
#include "profile/text/columns.h"

/* In points. */
enum {
    CAUSES_WIDTH = 64,
    CAUSES_MARGIN = 4,
    INSTRUCTION_WIDTH = 230, /* The least room for an instruction, before its comment. */
    MIN_CODE_WIDTH = 240,    /* Columns of figures are dropped until the code has this much room. */
};

enum {
    HOTTEST_OPACITY = 150, /* The tint of the costliest instruction, out of 255. */
};

/* A colour for each cause of cycles: grey for issue, and then Okabe and Ito's, which suit colour-blind readers. */
static const uint32_t cause_colours[] = { 0xaab0bd, 0x56b4e9, 0x009e73, 0xcc79a7, 0xd55e00, 0x1c2130, 0xf0e442 };

struct code_columns {
    int share, cost, runs, causes, address; /* The width of each column; 0 if it is dropped. */
    uint64_t whole;                         /* The cost of the function. */
};

static uint32_t colour_of_cause(size_t number)
{
    return cause_colours[number % COUNT(cause_colours)];
}

static int width_of_digits(const struct painter *p, size_t digits)
{
    return pixels(p->layout, (double)digits * DIGIT_WIDTH + 1.5 * PADDING);
}

static struct code_columns measure_columns(const struct painter *p)
{
    const struct code_listing *listing = &p->view->listing;
    /* A column is at least this many digits wide, so that its title fits. */
    const size_t title_digits = 5;
    uint64_t whole = 0, runs = 0, address = 0;

    for (size_t row = 0; row < listing->rows.count; row++) {
        if (listing->rows.items[row].kind != LISTING_INSTRUCTION)
            continue;
        whole += cost_row(&listing->costs, row)[p->subject->event];
        runs = MAX(runs, cost_row(&listing->costs, row)[EVENT_INSTRUCTIONS]);
        address = listing->rows.items[row].pc->address;
    }

    struct code_columns columns = {
        .share = pixels(p->layout, SHARE_WIDTH),
        .cost = width_of_digits(p, MAX(strlen(grouped(whole).text), title_digits)),
        .runs = width_of_digits(p, MAX(strlen(grouped(runs).text), title_digits)),
        .causes = profile_count_causes(p->subject->profile) > 0 ? pixels(p->layout, CAUSES_WIDTH) : 0,
        .address = width_of_digits(p, MAX((size_t)snprintf(NULL, 0, "%" PRIx64, address), title_digits + 1)),
        .whole = whole,
    };
    /* The columns that a narrow pane drops, in that order. */
    int *const spare[] = { &columns.runs, &columns.cost, &columns.address };
    int rest = p->layout->panes[PANE_CODE].body.width - columns.share - columns.cost - columns.runs - columns.causes -
               columns.address;
    for (size_t i = 0; i < COUNT(spare) && rest < pixels(p->layout, MIN_CODE_WIDTH); i++) {
        rest += *spare[i];
        *spare[i] = 0;
    }
    return columns;
}

static void paint_heading(const struct painter *p, const struct code_columns *columns)
{
    struct rect rest = p->layout->panes[PANE_CODE].heading;
    struct pen right = ink(COLOUR_FAINT_INK, ALIGN_RIGHT);

    canvas_fill(&p->canvas, cut_bottom(&rest, 1), COLOUR_RULE);
    canvas_text(&p->canvas, cut_left(&rest, columns->share), right, "Share");
    canvas_text(&p->canvas, cut_left(&rest, columns->cost), right, "Cost");
    canvas_text(&p->canvas, cut_left(&rest, columns->runs), right, "Runs");
    canvas_text(&p->canvas, cut_left(&rest, columns->causes), right, "Causes");
    canvas_text(&p->canvas, cut_left(&rest, columns->address), right, "Address");
}

/* Names the causes that have over 1% of the function's cycles. Legends fill from the right, so this goes backwards. */
static void paint_cause_legend(const struct painter *p, struct rect *caption)
{
    const struct profile *profile = p->subject->profile;
    const uint64_t *costs = cost_row(&p->subject->graph.self, view_selection(p->view)->function);
    size_t number = profile_count_causes(profile);

    for (size_t event = profile->events.count; event-- > 0;) {
        if (!profile_event_is_cause(profile, event))
            continue;

        char *title = text_cause_title(profile, event), *shown = display_text(title);
        uint32_t colour = colour_of_cause(--number);
        if (costs[event] > costs[EVENT_CYCLES] / 100)
            paint_legend(p, caption, colour, shown);
        free(shown);
        free(title);
    }
}

static void paint_causes(const struct painter *p, struct rect cell, const uint64_t *costs)
{
    const struct profile *profile = p->subject->profile;
    struct rect bar = rect_inset(cell, 0, pixels(p->layout, CAUSES_MARGIN));
    size_t number = 0;
    uint64_t sum = 0;

    cut_left(&bar, pixels(p->layout, 1.5 * PADDING));

    int left = bar.x, width = bar.width;
    for (size_t event = 0; event < profile->events.count; event++) {
        if (!profile_event_is_cause(profile, event))
            continue;
        sum += costs[event];

        int end = left + (int)(width * MIN(percent_of(sum, costs[EVENT_CYCLES]), 100) / 100 + 0.5);
        canvas_fill(&p->canvas, cut_left(&bar, MAX(end - bar.x, 0)), colour_of_cause(number++));
    }
}

/* Draws text that is not yet safe to show. Returns the width that it took. */
static int paint_raw_text(const struct painter *p, struct rect rect, struct pen pen, const char *text)
{
    char *shown = display_text(text);
    int width = canvas_text(&p->canvas, rect, pen, shown);

    free(shown);
    return width;
}

static void paint_instruction(const struct painter *p, const struct code_columns *columns, struct rect rest,
                              const struct listing_row *row, const uint64_t *costs)
{
    struct pen faint = ink(COLOUR_FAINT_INK, ALIGN_RIGHT);

    canvas_text(&p->canvas, cut_left(&rest, columns->cost), faint, grouped(costs[p->subject->event]).text);
    canvas_text(&p->canvas, cut_left(&rest, columns->runs), faint, grouped(costs[EVENT_INSTRUCTIONS]).text);
    paint_causes(p, cut_left(&rest, columns->causes), costs);
    faint.font = FONT_CODE;
    canvas_print(&p->canvas, cut_left(&rest, columns->address), faint, "%" PRIx64, row->pc->address);
    cut_left(&rest, pixels(p->layout, 1.5 * PADDING));

    int width = paint_raw_text(p, rest, (struct pen){ COLOUR_INK, FONT_CODE, ALIGN_LEFT }, row->text);
    cut_left(&rest, MAX(width + pixels(p->layout, PADDING), pixels(p->layout, INSTRUCTION_WIDTH)));
    paint_raw_text(p, rest, ink(COLOUR_FAINT_INK, ALIGN_LEFT), row->comment);
}

static void paint_row(const struct painter *p, const struct code_columns *columns, size_t index)
{
    const struct listing_row *row = &p->view->listing.rows.items[index];
    const uint64_t *costs = cost_row(&p->view->listing.costs, index);
    uint64_t cost = costs[p->subject->event];
    double heat = MIN(percent_of(cost, p->view->listing_peak), 100) / 100;
    struct rect rest = rect_of_row(p, PANE_CODE, index);

    if (row->kind == LISTING_GAP) {
        canvas_text(&p->canvas, rest, ink(COLOUR_THUMB, ALIGN_CENTRE), "code that never ran");
        return;
    }
    canvas_fill(&p->canvas, rest, blend(COLOUR_PAPER, COLOUR_HEAT, (unsigned)(HOTTEST_OPACITY * heat)));
    if (is_hovered(p, PANE_CODE, index))
        canvas_outline(&p->canvas, rest, 1, COLOUR_THUMB);

    uint32_t colour = row->kind == LISTING_SOURCE ? COLOUR_SOURCE : COLOUR_INK;
    canvas_print(&p->canvas, cut_left(&rest, columns->share), ink(colour, ALIGN_RIGHT), "%.2f%%",
                 percent_of(cost, columns->whole));
    if (row->kind == LISTING_SOURCE)
        paint_raw_text(p, padded(p, rest), (struct pen){ colour, FONT_CODE, ALIGN_LEFT }, row->text);
    else
        paint_instruction(p, columns, rest, row, costs);
}

void paint_code(const struct painter *p, enum pane pane, struct rect caption)
{
    const struct entry *entry = view_selection(p->view);
    struct code_columns columns = measure_columns(p);

    if (entry->function != PROFILE_NONE)
        paint_cause_legend(p, &caption);
    canvas_text(&p->canvas, caption, ink(COLOUR_INK, ALIGN_LEFT), entry->label);
    if (p->view->listing.rows.count == 0) {
        paint_notice(p, pane,
                     entry->function == PROFILE_NONE ? "It ran only in the old profile."
                                                     : "None of its own instructions were counted.");
        return;
    }
    paint_heading(p, &columns);
    for (size_t index = p->view->first_rows[pane]; index < end_of_rows(p, pane); index++)
        paint_row(p, &columns, index);
}
