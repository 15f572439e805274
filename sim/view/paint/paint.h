/* Draws a view. */
#pragma once

#include "sim/view/paint/canvas.h"
#include "sim/view/state/view.h"

/* Draws every pixel of the window. */
void paint_view(const struct canvas *canvas, const struct view *view);
