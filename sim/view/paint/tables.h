/* The panes that list functions. */
#pragma once

#include "sim/view/paint/painter.h"

/* All the functions that match the search. */
void paint_functions(const struct painter *p, enum pane pane, struct rect caption);
/* The selected function's callers or its callees, according to the pane. */
void paint_neighbours(const struct painter *p, enum pane pane, struct rect caption);
