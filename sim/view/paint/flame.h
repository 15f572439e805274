/* The pane of the flame graph, with the whole run at the top and callees below their callers. */
#pragma once

#include "sim/view/paint/painter.h"

void paint_flame(const struct painter *p, enum pane pane, struct rect caption);
