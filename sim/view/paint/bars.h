/* The bars above and below the panes. */
#pragma once

#include "sim/view/paint/painter.h"

/* The run's totals, the buttons and the search box. */
void paint_header(const struct painter *p);
/* A sentence about what is under the pointer, or else about the selected function. */
void paint_status(const struct painter *p);
