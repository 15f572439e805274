/* Draws the boxes of the flame graph, which the view has laid out. */
#include "sim/view/paint/flame.h"

enum {
    MIN_WIDTH_WITH_GAP = 3,   /* In pixels. A narrower box leaves no gap before its neighbour. */
    ABOVE_ZOOM_OPACITY = 120, /* How much the ancestors of the box that is zoomed to are faded. */
};

static uint32_t colour_of_box(const struct painter *p, uint32_t node)
{
    const struct subject *subject = p->subject;
    uint32_t colour = subject->is_comparison ? subject->old_stacks[node].colour : flame_colour(&subject->stacks, node);

    /* Nodes are depth first, so the only boxes that are shown before the zoomed node are its ancestors. */
    return node < p->view->zoom ? blend(colour, COLOUR_PAPER, ABOVE_ZOOM_OPACITY) : colour;
}

static void paint_box(const struct painter *p, const struct flame_box *box)
{
    const struct view *view = p->view;
    uint32_t entry = subject_entry_of_box(p->subject, box->node);
    struct rect rect = view_box_rect(view, box);

    cut_bottom(&rect, 1);
    cut_right(&rect, rect.width >= MIN_WIDTH_WITH_GAP ? 1 : 0);
    canvas_fill(&p->canvas, rect, colour_of_entry(p, entry, colour_of_box(p, box->node)));
    paint_box_label(p, rect, entry, stacks_name(&p->subject->stacks, box->node));
    if ((p->hover.kind == HIT_BOX && p->hover.index == box->node) ||
        (view->focus == PANE_FLAME && view->flame_cursor == box->node))
        canvas_outline(&p->canvas, rect, pixels(p->layout, 1), COLOUR_INK);
}

void paint_flame(const struct painter *p, enum pane pane, struct rect caption)
{
    const struct view *view = p->view;
    const struct subject *subject = p->subject;
    size_t end = end_of_rows(p, pane);

    paint_box_legend(p, &caption, subject->is_comparison);
    if (view->zoom != 0)
        canvas_print(&p->canvas, caption, ink(COLOUR_FAINT_INK, ALIGN_LEFT), "zoomed to %.2f%% of the run: %s",
                     percent_of(subject_cost_of_box(subject, view->zoom), subject->total[NEW]),
                     stacks_label(&subject->stacks, view->zoom));
    if (subject->total[NEW] == 0) {
        paint_notice(p, pane, "This never happened in the run. Press E for another event.");
        return;
    }
    ARRAY_FOR_EACH (box, &view->flame.boxes) {
        if (box->level >= view->first_rows[pane] && box->level < end)
            paint_box(p, box);
    }
}
