/* The list of keys and clicks, over the rest of the window. */
#pragma once

#include "sim/view/paint/painter.h"

void paint_help(const struct painter *p);
