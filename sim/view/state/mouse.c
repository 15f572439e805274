/* What clicking, dragging and the wheel do. */
#include "sim/view/state/hit.h"
#include "sim/view/state/input.h"

#define TIME_PER_NOTCH 1.4 /* The factor by which a notch changes the timeline's window. */

enum {
    ROWS_PER_NOTCH = 3,
};

static void move_thumb_to_pointer(struct view *view)
{
    const struct pane_layout *pane = &view->layout.panes[view->focus];
    size_t rows = view_row_count(view, view->focus);
    int thumb = layout_thumb(pane, 0, rows).height, travel = pane->scrollbar.height - thumb;
    ptrdiff_t offset = view->pointer.y - pane->scrollbar.y - thumb / 2;

    if (thumb > 0 && travel > 0)
        view_scroll(view, view->focus, offset * (ptrdiff_t)(rows - layout_visible_rows(pane)) / travel);
}

void input_move(struct view *view, struct point pointer)
{
    double dragged = view_x_to_time(view, view->pointer.x) - view_x_to_time(view, pointer.x);

    view->pointer = pointer;
    if (view->drag == DRAG_TIME)
        view_show_time(view, (struct time_window){ view->time.start + dragged, view->time.length });
    else if (view->drag == DRAG_THUMB)
        move_thumb_to_pointer(view);
}

/* What the other button does: it undoes the pane's zoom, or else goes back to the previous selection. */
static void step_out(struct view *view, enum pane pane)
{
    if (pane == PANE_FLAME)
        view_zoom(view, 0);
    else if (pane == PANE_TIMELINE)
        view_show_all_time(view);
    else
        view_go_back(view);
}

static void click(struct view *view, struct hit hit, bool is_double)
{
    switch (hit.kind) {
    case HIT_EVENT_BUTTON:
        input_next_event(view);
        break;
    case HIT_HELP_BUTTON:
        view->shows_help = true;
        break;
    case HIT_TITLE:
        if (is_double)
            input_toggle_maximised(view);
        break;
    case HIT_SCROLLBAR:
        view->drag = DRAG_THUMB;
        move_thumb_to_pointer(view);
        break;
    case HIT_COLUMN:
        view_sort(view, hit.index);
        break;
    case HIT_BOX:
        view_select_box(view, hit.index);
        if (is_double)
            view_zoom(view, hit.index);
        break;
    default:
        /* A double click selects nothing more: its first click may have put another function under the pointer. */
        if (hit_entry(view, hit) != PROFILE_NONE && !is_double)
            view_select(view, hit_entry(view, hit));
    }
}

void input_press(struct view *view, enum button button, bool is_double)
{
    struct hit hit = hit_test(view, view->pointer);

    if (view->shows_help) {
        view->shows_help = false;
        return;
    }
    view->is_typing = hit.kind == HIT_SEARCH;
    if (hit.pane != PANE_COUNT)
        view->focus = hit.pane;
    if (button == BUTTON_OTHER) {
        step_out(view, hit.pane);
        return;
    }
    if (rect_contains(view->layout.plot, view->pointer))
        view->drag = DRAG_TIME;
    click(view, hit, is_double);
}

void input_release(struct view *view)
{
    view->drag = DRAG_NONE;
}

void input_wheel(struct view *view, int notches)
{
    enum pane pane = hit_test(view, view->pointer).pane;

    if (rect_contains(view->layout.plot, view->pointer)) {
        double factor = notches > 0 ? 1 / TIME_PER_NOTCH : TIME_PER_NOTCH;
        for (int left = abs(notches); left > 0; left--)
            input_scale_time(view, factor, view_x_to_time(view, view->pointer.x));
    } else if (pane != PANE_COUNT) {
        view_scroll(view, pane, (ptrdiff_t)view->first_rows[pane] - (ptrdiff_t)notches * ROWS_PER_NOTCH);
    }
}
