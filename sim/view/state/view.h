/* The state of the viewer, and the changes to it. Each change leaves all that follows from it up to date. */
#pragma once

#include "profile/graph/flame.h"
#include "profile/text/listing.h"
#include "sim/view/state/layout.h"
#include "sim/view/state/subject.h"

enum {
    SEARCH_SIZE = 128,
};

struct time_window {
    double start, length; /* In cycles. */
};

struct view {
    struct subject *subject;
    struct sources sources;
    struct layout_needs needs;
    struct view_layout layout;
    enum pane focus;
    size_t first_rows[PANE_COUNT]; /* How far each pane is scrolled. */

    uint32_t selected; /* The selected entry of the subject. */
    row_list history;  /* The entries that were selected before, the latest last. */
    bool *is_inside;   /* For each of the profile's nodes, whether the selected entry is on its stack. */
    neighbour_list callers, callees;
    size_t neighbour_cursor; /* The current row among the callers or the callees, whichever has the focus. */
    struct code_listing listing;
    uint64_t listing_peak; /* The cost of the listing's costliest instruction. */

    struct flame flame;
    uint32_t zoom, flame_cursor; /* Nodes of the subject's stacks. */

    row_list table; /* The entries that match the search, in order. */
    enum sort_key sort_key;
    bool is_reversed;

    char search[SEARCH_SIZE];
    bool is_typing;
    bool *is_match;      /* For each entry, whether it matches the search. */
    uint64_t match_cost; /* What was spent with any matching entry on the stack. */
    bool has_inexact_match_cost;

    struct time_window time;

    struct point pointer;
    enum {
        DRAG_NONE,
        DRAG_TIME,
        DRAG_THUMB, /* The thumb of the scrollbar of the pane with the focus. */
    } drag;
    bool shows_help, wants_to_quit;
};

/* The subject must have an entry. The subject and the directories must outlive the view. */
void view_init(struct view *view, struct subject *subject, const text_list *source_directories);
void view_free(struct view *view);

void view_resize(struct view *view, int width, int height, double scale);
/* Fills the window with one pane. PANE_COUNT shows all panes again. */
void view_maximise(struct view *view, enum pane pane);
/* Shows all costs in another event. */
void view_set_event(struct view *view, size_t event);

/* Selects an entry, and brings it into sight in every pane. */
void view_select(struct view *view, uint32_t entry);
/* Selects the function of a box as view_select does, but the box stays where it is in the flame graph. */
void view_select_box(struct view *view, uint32_t node);
void view_go_back(struct view *view);

void view_zoom(struct view *view, uint32_t node);
/* Sorting by the present key again reverses the order. */
void view_sort(struct view *view, enum sort_key key);
void view_search(struct view *view, const char *text);
/* Shows a window of time in the timeline. It is kept within the run. */
void view_show_time(struct view *view, struct time_window window);
void view_show_all_time(struct view *view);

size_t view_row_count(const struct view *view, enum pane pane);
/* Scrolls a pane to start with a row, or as near to that as its rows allow. */
void view_scroll(struct view *view, enum pane pane, ptrdiff_t first_row);
/* Scrolls a pane as little as brings a row into sight. */
void view_reveal(struct view *view, enum pane pane, size_t row);

/* The selected entry's place in the table, or -1 if the search hides it. */
ptrdiff_t view_table_cursor(const struct view *view);

static inline const neighbour_list *view_neighbours(const struct view *view, enum pane pane)
{
    return pane == PANE_CALLERS ? &view->callers : &view->callees;
}

static inline const struct entry *view_selection(const struct view *view)
{
    return &view->subject->entries.items[view->selected];
}

/* Where a box lies in the window. Its level must be visible. */
struct rect view_box_rect(const struct view *view, const struct flame_box *box);
/* Convert between a cycle of the run and a position in the timeline's plot. */
double view_time_to_x(const struct view *view, double cycle);
double view_x_to_time(const struct view *view, double x);
