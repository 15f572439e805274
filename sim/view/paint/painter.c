/* Rows, legends, labels and times, as every pane draws them. */
#include "sim/view/paint/painter.h"

/* In points. */
enum {
    SWATCH = 10, /* The side of a legend's square of colour. */
    LABEL_MARGIN = 3,
    MIN_LABELLED_WIDTH = 28,
};

size_t end_of_rows(const struct painter *p, enum pane pane)
{
    return MIN(p->view->first_rows[pane] + layout_visible_rows(&p->layout->panes[pane]), view_row_count(p->view, pane));
}

struct rect rect_of_row(const struct painter *p, enum pane pane, size_t row)
{
    return layout_row(&p->layout->panes[pane], row - p->view->first_rows[pane]);
}

bool is_hovered(const struct painter *p, enum pane pane, size_t row)
{
    return p->hover.kind == HIT_ROW && p->hover.pane == pane && p->hover.index == row;
}

void paint_notice(const struct painter *p, enum pane pane, const char *text)
{
    canvas_text(&p->canvas, padded(p, p->layout->panes[pane].body), ink(COLOUR_FAINT_INK, ALIGN_CENTRE), text);
}

void paint_legend(const struct painter *p, struct rect *caption, uint32_t colour, const char *meaning)
{
    int width = canvas_text_width(&p->canvas, FONT_PLAIN, meaning), side = pixels(p->layout, SWATCH);

    if (width + 3 * side > caption->width)
        return;
    canvas_text(&p->canvas, cut_right(caption, width), ink(COLOUR_FAINT_INK, ALIGN_LEFT), meaning);
    cut_right(caption, side / 2);
    canvas_fill(&p->canvas, rect_inset(cut_right(caption, side), 0, (caption->height - side) / 2), colour);
    cut_right(caption, side);
}

void paint_box_legend(const struct painter *p, struct rect *caption, bool is_by_change)
{
    paint_legend(p, caption, COLOUR_SELECTION, "selected");
    /* The old and new costs are only samples, to get the colours for no change, a fall and a rise. */
    if (is_by_change) {
        paint_legend(p, caption, change_colour(1, 1), "same");
        paint_legend(p, caption, change_colour(2, 1), "shrank");
        paint_legend(p, caption, change_colour(1, 2), "grew");
    } else if (p->subject->profile->objects.count > 1) {
        paint_legend(p, caption, COLOUR_LIBRARY, "libraries");
        paint_legend(p, caption, COLOUR_HEAT, "program");
    }
}

static bool is_faded(const struct painter *p, uint32_t entry)
{
    return p->view->search[0] && (entry == PROFILE_NONE || !p->view->is_match[entry]);
}

uint32_t colour_of_entry(const struct painter *p, uint32_t entry, uint32_t colour)
{
    if (entry == p->view->selected)
        return COLOUR_SELECTION;
    return is_faded(p, entry) ? blend(colour, COLOUR_PAPER, FADED_OPACITY) : colour;
}

void paint_box_label(const struct painter *p, struct rect box, uint32_t entry, const char *name)
{
    uint32_t colour = entry == p->view->selected ? COLOUR_PAPER : is_faded(p, entry) ? COLOUR_FAINT_INK : COLOUR_INK;

    if (box.width >= pixels(p->layout, MIN_LABELLED_WIDTH))
        canvas_text(&p->canvas, rect_inset(box, pixels(p->layout, LABEL_MARGIN), 0), ink(colour, ALIGN_LEFT), name);
}

struct time_text time_in_words(const struct subject *subject, double cycles, double resolution)
{
    static const char *const units[] = { "ns", "\u00b5s", "ms", "s" };
    const int most_decimals = 9;
    double cycles_per_unit = subject->profile->timeline.mhz / 1000.0;
    size_t unit = 0;
    int decimals = 0;
    struct time_text time;

    for (; unit + 1 < COUNT(units) && MAX(cycles, resolution) >= 1000 * cycles_per_unit; unit++)
        cycles_per_unit *= 1000;
    /* 0.999 stands for 1, with room for rounding errors. */
    for (resolution /= cycles_per_unit; resolution < 0.999 && decimals < most_decimals; decimals++)
        resolution *= 10;
    snprintf(time.text, sizeof time.text, "%.*f %s", decimals, cycles / cycles_per_unit, units[unit]);
    return time;
}
