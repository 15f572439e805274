/* Finds the button, pane, row, box or span at a point. */
#include "sim/view/state/hit.h"

enum {
    /* How far from a span a click may land, in points. A short interrupt is thinner than anyone can aim. */
    SPAN_REACH = 4,
};

static struct hit find_box(const struct view *view, size_t level, struct point point)
{
    ARRAY_FOR_EACH (box, &view->flame.boxes) {
        if (box->level == level && rect_contains(view_box_rect(view, box), point))
            return (struct hit){ HIT_BOX, PANE_FLAME, box->node };
    }
    return (struct hit){ .pane = PANE_FLAME };
}

static struct hit find_span(const struct view *view, size_t thread, struct point point)
{
    const struct profile_timeline *timeline = &view->subject->profile->timeline;
    struct hit hit = { .pane = PANE_TIMELINE };
    double x = point.x + 0.5, nearest = pixels(&view->layout, SPAN_REACH);

    if (!rect_contains(view->layout.plot, point))
        return (struct hit){ HIT_ROW, PANE_TIMELINE, thread };
    ARRAY_FOR_EACH (span, &timeline->spans) {
        if (span->thread != thread)
            continue;

        double left = view_time_to_x(view, (double)span->start);
        double right = view_time_to_x(view, (double)(span->start + span->cycles));
        /* Negative if the point lies inside the span. */
        double distance = MAX(left - x, x - right);
        if (distance < nearest) {
            nearest = distance;
            hit = (struct hit){ HIT_SPAN, PANE_TIMELINE, span - timeline->spans.items };
        }
    }
    return hit;
}

static struct hit find_in_pane(const struct view *view, enum pane pane, struct point point)
{
    const struct pane_layout *layout = &view->layout.panes[pane];

    if (rect_contains(layout->title, point))
        return (struct hit){ HIT_TITLE, pane, 0 };
    if (rect_contains(layout->scrollbar, point))
        return (struct hit){ HIT_SCROLLBAR, pane, 0 };
    for (enum sort_key key = 0; key < SORT_KEY_COUNT; key++) {
        if (rect_contains(view->layout.columns[key], point))
            return (struct hit){ HIT_COLUMN, pane, key };
    }

    size_t place = (point.y - layout->body.y) / layout->row_height, row = view->first_rows[pane] + place;
    if (!rect_contains(layout->body, point) || place >= layout_visible_rows(layout) ||
        row >= view_row_count(view, pane))
        return (struct hit){ .pane = pane };
    if (pane == PANE_FLAME)
        return find_box(view, row, point);
    return pane == PANE_TIMELINE ? find_span(view, row, point) : (struct hit){ HIT_ROW, pane, row };
}

struct hit hit_test(const struct view *view, struct point point)
{
    const struct view_layout *layout = &view->layout;
    struct hit hit = { .pane = PANE_COUNT };

    for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
        if (rect_contains(layout->panes[pane].whole, point))
            return find_in_pane(view, pane, point);
    }
    if (rect_contains(layout->event_button, point))
        hit.kind = HIT_EVENT_BUTTON;
    else if (rect_contains(layout->search, point))
        hit.kind = HIT_SEARCH;
    else if (rect_contains(layout->help_button, point))
        hit.kind = HIT_HELP_BUTTON;
    return hit;
}

uint32_t hit_entry(const struct view *view, struct hit hit)
{
    const struct subject *subject = view->subject;
    const struct profile *profile = subject->profile;

    if (hit.kind == HIT_BOX)
        return subject_entry_of_box(subject, hit.index);
    if (hit.kind == HIT_SPAN)
        return subject_entry_of(subject, profile_node_function(profile, profile->timeline.spans.items[hit.index].node));
    if (hit.kind == HIT_ROW && hit.pane == PANE_FUNCTIONS)
        return view->table.items[hit.index];
    if (hit.kind == HIT_ROW && (hit.pane == PANE_CALLERS || hit.pane == PANE_CALLEES))
        return view_neighbours(view, hit.pane)->items[hit.index].entry;
    return PROFILE_NONE;
}
