/* What lies under a point of the window. */
#pragma once

#include "sim/view/state/view.h"

enum hit_kind {
    HIT_NOTHING,
    HIT_EVENT_BUTTON,
    HIT_SEARCH,
    HIT_HELP_BUTTON,
    HIT_TITLE,
    HIT_SCROLLBAR,
    HIT_COLUMN, /* `index` is an enum sort_key. */
    HIT_ROW,    /* `index` is a row of the pane. */
    HIT_BOX,    /* `index` is a node of the subject's stacks. */
    HIT_SPAN,   /* `index` is a span of the timeline. */
};

struct hit {
    enum hit_kind kind;
    enum pane pane; /* PANE_COUNT if the point is in no pane. */
    size_t index;
};

struct hit hit_test(const struct view *view, struct point point);

/* The entry that a hit stands for, or PROFILE_NONE. */
uint32_t hit_entry(const struct view *view, struct hit hit);
