/* Draws the frame of each pane, and calls the painter of its contents. */
#include "sim/view/paint/paint.h"

#include "sim/view/paint/bars.h"
#include "sim/view/paint/code.h"
#include "sim/view/paint/flame.h"
#include "sim/view/paint/help.h"
#include "sim/view/paint/tables.h"
#include "sim/view/paint/timeline.h"

static const struct {
    const char *title;
    /* Draws the pane's heading and body, and in `caption` whatever follows its title. */
    void (*paint)(const struct painter *p, enum pane pane, struct rect caption);
} panes[PANE_COUNT] = {
    /* clang-format off */
    [PANE_FLAME]     = { "Flame graph", paint_flame },
    [PANE_TIMELINE]  = { "Timeline",    paint_timeline },
    [PANE_FUNCTIONS] = { "Functions",   paint_functions },
    [PANE_CALLERS]   = { "Callers",     paint_neighbours },
    [PANE_CALLEES]   = { "Callees",     paint_neighbours },
    [PANE_CODE]      = { "Code",        paint_code },
    /* clang-format on */
};

static void paint_pane(struct painter p, enum pane pane)
{
    const struct pane_layout *layout = &p.layout->panes[pane];
    bool has_focus = pane == p.view->focus;
    struct rect title = layout->title, caption = padded(&p, title);
    struct rect thumb = layout_thumb(layout, p.view->first_rows[pane], view_row_count(p.view, pane));
    struct pen bold = { has_focus ? COLOUR_SELECTION : COLOUR_INK, FONT_BOLD, ALIGN_LEFT };

    p.canvas = canvas_within(&p.canvas, layout->whole);
    canvas_fill(&p.canvas, layout->whole, COLOUR_PAPER);
    canvas_fill(&p.canvas, title, has_focus ? COLOUR_HOVER : COLOUR_TITLE);
    cut_left(&caption, canvas_text(&p.canvas, caption, bold, panes[pane].title) + pixels(p.layout, 1.5 * PADDING));
    panes[pane].paint(&p, pane, caption);
    canvas_fill(&p.canvas, rect_inset(thumb, thumb.width / 4, thumb.width / 4), COLOUR_THUMB);
    canvas_outline(&p.canvas, layout->whole, 1, has_focus ? COLOUR_SELECTION : COLOUR_RULE);
}

void paint_view(const struct canvas *canvas, const struct view *view)
{
    struct painter p = { *canvas, view, view->subject, &view->layout, hit_test(view, view->pointer) };

    canvas_fill(canvas, view->layout.window, COLOUR_DESK);
    paint_header(&p);
    for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
        if (view->layout.panes[pane].whole.width > 0)
            paint_pane(p, pane);
    }
    paint_status(&p);
    if (view->shows_help)
        paint_help(&p);
}
