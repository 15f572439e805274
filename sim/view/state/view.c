/* Carries out each change to the view: selecting, searching, sorting, zooming, scrolling and resizing. */
#include "sim/view/state/view.h"

#include <string.h>

#include "profile/analysis/groups.h"
#include "profile/names/names.h"
#include "profile/text/table.h"
#include "support/base/alloc.h"

#define MIN_BOX_WIDTH 0.5 /* In pixels. The flame graph leaves out narrower boxes. */

enum {
    MAX_HISTORY = 1000,
    LEVELS_ABOVE_ZOOM = 2, /* How many of its ancestors stay in sight when a box is zoomed to. */
    MIN_SLOTS_SHOWN = 4,   /* The timeline zooms in no further than this many of its slots of time. */
};

size_t view_row_count(const struct view *view, enum pane pane)
{
    switch (pane) {
    case PANE_FLAME:
        return view->flame.level_count;
    case PANE_TIMELINE:
        return view->needs.thread_count;
    case PANE_FUNCTIONS:
        return view->table.count;
    case PANE_CODE:
        return view->listing.rows.count;
    default:
        return view_neighbours(view, pane)->count;
    }
}

void view_scroll(struct view *view, enum pane pane, ptrdiff_t first_row)
{
    ptrdiff_t hidden = (ptrdiff_t)(view_row_count(view, pane) - layout_visible_rows(&view->layout.panes[pane]));
    view->first_rows[pane] = MAX(MIN(first_row, hidden), 0);
}

void view_reveal(struct view *view, enum pane pane, size_t row)
{
    /* The first row to show if `row` is to be the last in sight. */
    ptrdiff_t first_if_at_bottom = (ptrdiff_t)(row + 1 - layout_visible_rows(&view->layout.panes[pane]));
    view_scroll(view, pane, MAX((ptrdiff_t)MIN(view->first_rows[pane], row), first_if_at_bottom));
}

/* Leaves a row that is in sight where it is, and puts any other in the middle. */
static void bring_into_sight(struct view *view, enum pane pane, size_t row)
{
    size_t visible = layout_visible_rows(&view->layout.panes[pane]);

    /* The difference is unsigned, so it is also too large for a row before the first. */
    if (row - view->first_rows[pane] >= visible)
        view_scroll(view, pane, (ptrdiff_t)(row - visible / 2));
}

static void lay_out_flame(struct view *view)
{
    const struct rect *body = &view->layout.panes[PANE_FLAME].body;
    struct flame_view shape = {
        .event = view->subject->event,
        .zoom = view->zoom,
        .width = MAX(body->width, 1),
        .min_width = MIN_BOX_WIDTH,
    };

    flame_free(&view->flame);
    flame_lay_out(&view->flame, &view->subject->stacks, &shape);
}

/* Finds how wide the function table's figures are. A change also has a sign. */
static void measure_figures(struct view *view)
{
    const struct subject *subject = view->subject;
    uint64_t cost = 0, calls = 0;

    ARRAY_FOR_EACH (entry, &subject->entries) {
        cost = MAX(cost, distance_between(entry->inclusive));
        calls = MAX(calls, distance_between(entry->calls));
    }
    view->needs.cost_digits = strlen(grouped(cost).text) + subject->is_comparison;
    view->needs.call_digits = strlen(grouped(calls).text) + subject->is_comparison;
}

/* Counts the levels that have a box wide enough to read. Slivers are no reason to take room from the other panes. */
static size_t count_legible_levels(const struct view *view)
{
    size_t count = 0;

    ARRAY_FOR_EACH (box, &view->flame.boxes) {
        if (box->width >= pixels(&view->layout, DIGIT_WIDTH))
            count = MAX(count, box->level + 1);
    }
    return count;
}

/* The flame graph's boxes depend on its width, and its height on the boxes. So the window is laid out twice. */
static void arrange(struct view *view)
{
    layout_compute(&view->layout, &view->needs);
    lay_out_flame(view);
    /* The height follows the whole graph, so that zooming does not move the other panes. */
    if (view->zoom == 0 && view->layout.panes[PANE_FLAME].body.width > 0) {
        view->needs.level_count = count_legible_levels(view);
        layout_compute(&view->layout, &view->needs);
    }
    for (enum pane pane = 0; pane < PANE_COUNT; pane++)
        view_scroll(view, pane, (ptrdiff_t)view->first_rows[pane]);
}

static uint64_t sort_figure(const struct entry *entry, enum sort_key key)
{
    const uint64_t *figures[SORT_KEY_COUNT] = {
        [SORT_SELF] = entry->self,
        [SORT_INCLUSIVE] = entry->inclusive,
        [SORT_CALLS] = entry->calls,
    };
    return figures[key] ? distance_between(figures[key]) : 0;
}

static int compare_entries(const void *left, const void *right, void *context)
{
    const struct view *view = context;
    const struct entry *a = &view->subject->entries.items[*(const uint32_t *)left];
    const struct entry *b = &view->subject->entries.items[*(const uint32_t *)right];
    int order = COMPARE(sort_figure(b, view->sort_key), sort_figure(a, view->sort_key));

    if (order == 0 && view->sort_key != SORT_NAME)
        order = COMPARE(b->self[NEW], a->self[NEW]);
    if (order == 0)
        order = strverscmp(a->label, b->label);
    return view->is_reversed ? -order : order;
}

static void fill_table(struct view *view)
{
    view->table.count = 0;
    for (uint32_t entry = 0; entry < view->subject->entries.count; entry++) {
        if (view->is_match[entry])
            *ARRAY_PUSH(&view->table) = entry;
    }
    if (view->table.count > 0)
        qsort_r(view->table.items, view->table.count, sizeof *view->table.items, compare_entries, view);
    view->first_rows[PANE_FUNCTIONS] = 0;
}

ptrdiff_t view_table_cursor(const struct view *view)
{
    ARRAY_FOR_EACH (entry, &view->table) {
        if (*entry == view->selected)
            return entry - view->table.items;
    }
    return -1;
}

void view_sort(struct view *view, enum sort_key key)
{
    view->is_reversed = key == view->sort_key && !view->is_reversed;
    view->sort_key = key;
    fill_table(view);
}

/* Whether the search matches a function that shares this one's code. A label shows only the first few of those. */
static bool has_matching_alias(const struct view *view, uint32_t function)
{
    const struct aliases *aliases = &view->subject->profile->functions.items[function].aliases;
    bool is_found = false;

    for (uint32_t i = 0; !is_found && i < aliases->shared_count; i++) {
        char *name = display_name(aliases->symbols[i]);
        is_found = strcasestr(name, view->search) != NULL;
        free(name);
    }
    return is_found;
}

static void find_matches(struct view *view)
{
    const struct subject *subject = view->subject;

    for (size_t entry = 0; entry < subject->entries.count; entry++) {
        const struct entry *row = &subject->entries.items[entry];
        view->is_match[entry] = strcasestr(row->label, view->search) ||
                                (row->function != PROFILE_NONE && has_matching_alias(view, row->function));
    }

    /* All matching functions form one group, number 0, so that a stack with several of them is counted once. */
    uint32_t *groups = alloc_zeroed(subject->profile->functions.count, sizeof *groups);
    for (uint32_t function = 0; function < subject->profile->functions.count; function++)
        groups[function] = view->is_match[subject_entry_of(subject, function)] ? 0 : PROFILE_NONE;

    struct group_costs costs = profile_sum_groups(subject->profile, groups, 1);
    view->match_cost = cost_row(&costs.inclusive, 0)[subject->event];
    view->has_inexact_match_cost = costs.is_inexact[0];
    group_costs_free(&costs);
    free(groups);
    fill_table(view);
}

void view_search(struct view *view, const char *text)
{
    snprintf(view->search, sizeof view->search, "%s", text);
    find_matches(view);
}

static void list_code(struct view *view)
{
    uint32_t function = view_selection(view)->function;

    listing_free(&view->listing);
    view->listing = (struct code_listing){ 0 };
    if (function != PROFILE_NONE)
        listing_init(&view->listing, &view->subject->graph, &view->sources, function, NULL);
}

static void reveal_costliest_instruction(struct view *view)
{
    size_t costliest = 0;

    view->listing_peak = 0;
    for (size_t row = 0; row < view->listing.rows.count; row++) {
        uint64_t cost = cost_row(&view->listing.costs, row)[view->subject->event];
        if (view->listing.rows.items[row].kind == LISTING_INSTRUCTION && cost > view->listing_peak) {
            view->listing_peak = cost;
            costliest = row;
        }
    }
    view->first_rows[PANE_CODE] = 0;
    bring_into_sight(view, PANE_CODE, costliest);
}

static void reveal_widest_box(struct view *view)
{
    const struct flame_box *widest = NULL;

    ARRAY_FOR_EACH (box, &view->flame.boxes) {
        if (subject_entry_of_box(view->subject, box->node) == view->selected && (!widest || box->width > widest->width))
            widest = box;
    }
    view->flame_cursor = widest ? widest->node : view->zoom;
    if (widest)
        bring_into_sight(view, PANE_FLAME, widest->level);
}

/* Fills in `is_inside`. One pass is enough, since a node comes after its parent. */
static void mark_stacks(struct view *view)
{
    const struct profile *profile = view->subject->profile;

    for (uint32_t node = 0; node < profile->nodes.count; node++) {
        uint32_t parent = profile->nodes.items[node].parent;
        view->is_inside[node] =
            subject_entry_of(view->subject, profile_node_function(profile, node)) == view->selected ||
            (parent != PROFILE_NONE && view->is_inside[parent]);
    }
}

static void reveal_first_lane(struct view *view)
{
    ARRAY_FOR_EACH (span, &view->subject->profile->timeline.spans) {
        if (span->node != PROFILE_NONE && view->is_inside[span->node]) {
            bring_into_sight(view, PANE_TIMELINE, span->thread);
            return;
        }
    }
}

static void reveal_in_lists(struct view *view)
{
    ptrdiff_t cursor = view_table_cursor(view);

    if (cursor >= 0)
        bring_into_sight(view, PANE_FUNCTIONS, cursor);
    reveal_first_lane(view);
    reveal_costliest_instruction(view);
}

static void show_entry(struct view *view, uint32_t entry)
{
    view->selected = entry;
    ARRAY_FREE(&view->callers);
    ARRAY_FREE(&view->callees);
    view->callers = subject_neighbours(view->subject, entry, true);
    view->callees = subject_neighbours(view->subject, entry, false);
    view->neighbour_cursor = view->first_rows[PANE_CALLERS] = view->first_rows[PANE_CALLEES] = 0;
    mark_stacks(view);
    list_code(view);
    reveal_in_lists(view);
}

static void remember_and_show(struct view *view, uint32_t entry)
{
    row_list *history = &view->history;

    if (entry == view->selected || entry == PROFILE_NONE)
        return;
    if (history->count == MAX_HISTORY)
        memmove(history->items, history->items + 1, --history->count * sizeof *history->items);
    *ARRAY_PUSH(history) = view->selected;
    show_entry(view, entry);
}

void view_select(struct view *view, uint32_t entry)
{
    remember_and_show(view, entry);
    reveal_widest_box(view);
}

void view_select_box(struct view *view, uint32_t node)
{
    remember_and_show(view, subject_entry_of_box(view->subject, node));
    view->flame_cursor = node;
    view_reveal(view, PANE_FLAME, view->subject->stacks.nodes.items[node].depth);
}

void view_go_back(struct view *view)
{
    if (view->history.count == 0)
        return;
    show_entry(view, view->history.items[--view->history.count]);
    reveal_widest_box(view);
}

void view_zoom(struct view *view, uint32_t node)
{
    view->zoom = view->flame_cursor = node;
    lay_out_flame(view);
    view_scroll(view, PANE_FLAME, (ptrdiff_t)view->subject->stacks.nodes.items[node].depth - LEVELS_ABOVE_ZOOM);
}

void view_show_time(struct view *view, struct time_window window)
{
    double duration = (double)MAX(subject_duration(view->subject), 1);
    double shortest = MAX(MIN_SLOTS_SHOWN * (double)view->subject->profile->timeline.slot_cycles, 1);

    view->time.length = MIN(MAX(window.length, shortest), duration);
    view->time.start = MAX(MIN(window.start, duration - view->time.length), 0);
}

void view_show_all_time(struct view *view)
{
    view_show_time(view, (struct time_window){ 0, (double)subject_duration(view->subject) });
}

void view_set_event(struct view *view, size_t event)
{
    subject_set_event(view->subject, event);
    measure_figures(view);
    find_matches(view);
    arrange(view);
    show_entry(view, view->selected);
}

void view_resize(struct view *view, int width, int height, double scale)
{
    view->needs.width = width;
    view->needs.height = height;
    view->needs.scale = scale;
    arrange(view);
    reveal_in_lists(view);
}

void view_maximise(struct view *view, enum pane pane)
{
    view->needs.maximised = pane;
    arrange(view);
    reveal_in_lists(view);
}

/* A comparison's table may start with functions that are gone, and have nothing to show. */
static uint32_t first_entry_that_ran(const struct view *view)
{
    ARRAY_FOR_EACH (entry, &view->table) {
        if (view->subject->entries.items[*entry].function != PROFILE_NONE)
            return *entry;
    }
    return 0;
}

void view_init(struct view *view, struct subject *subject, const text_list *source_directories)
{
    const struct profile *profile = subject->profile;

    *view = (struct view){
        .subject = subject,
        .needs = { WINDOW_WIDTH, WINDOW_HEIGHT, .scale = 1, .maximised = PANE_COUNT,
                   .thread_count = profile->timeline.spans.count > 0 ? profile->threads.count : 0,
                   .has_long_shares = subject->is_comparison },
        .focus = PANE_FUNCTIONS,
        .is_inside = alloc_zeroed(profile->nodes.count, sizeof *view->is_inside),
        .sort_key = SORT_SELF,
        .is_match = alloc_zeroed(subject->entries.count, sizeof *view->is_match),
        .pointer = { -1, -1 },
    };
    sources_init(&view->sources, &profile->lines, source_directories);
    measure_figures(view);
    find_matches(view);
    arrange(view);
    view_show_all_time(view);
    show_entry(view, first_entry_that_ran(view));
    reveal_widest_box(view);
}

void view_free(struct view *view)
{
    sources_free(&view->sources);
    listing_free(&view->listing);
    flame_free(&view->flame);
    ARRAY_FREE(&view->history);
    ARRAY_FREE(&view->callers);
    ARRAY_FREE(&view->callees);
    ARRAY_FREE(&view->table);
    free(view->is_inside);
    free(view->is_match);
}

struct rect view_box_rect(const struct view *view, const struct flame_box *box)
{
    struct rect rect = layout_row(&view->layout.panes[PANE_FLAME], box->level - view->first_rows[PANE_FLAME]);
    int left = (int)box->left, right = (int)(box->left + box->width);

    rect.x += left;
    rect.width = MAX(right - left, 1);
    return rect;
}

double view_time_to_x(const struct view *view, double cycle)
{
    return view->layout.plot.x + (cycle - view->time.start) / view->time.length * view->layout.plot.width;
}

double view_x_to_time(const struct view *view, double x)
{
    return view->time.start + (x - view->layout.plot.x) / MAX(view->layout.plot.width, 1) * view->time.length;
}
