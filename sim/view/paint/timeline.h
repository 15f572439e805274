/* The pane of the timeline, with a lane for each thread. */
#pragma once

#include "sim/view/paint/painter.h"

void paint_timeline(const struct painter *p, enum pane pane, struct rect caption);
