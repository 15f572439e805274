/* The pane of the selected function's source lines and instructions, tinted by cost. */
#pragma once

#include "sim/view/paint/painter.h"

void paint_code(const struct painter *p, enum pane pane, struct rect caption);
