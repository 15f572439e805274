/* Shows a view on a screen or in a file. Only sim/view/sdl, which implements this, touches SDL. */
#pragma once

#include "sim/view/paint/frame_times.h"
#include "sim/view/state/view.h"
#include "support/base/error.h"

struct display_options {
    int width, height; /* The size in points, which are pixels at a scale of 1. */
    double scale;      /* Pixels for each point. 0 takes the screen's own scale. */
    const char *font;  /* A file, or null for the system's fonts. */
};

/* Returns when the user closes the window. */
bool display_in_window(struct view *view, const struct display_options *options, struct frame_times *times,
                       struct error *err);

/* Draws one frame into a PNG or BMP file, according to the end of its name. */
bool display_in_file(struct view *view, const struct display_options *options, const char *path,
                     struct frame_times *times, struct error *err);
