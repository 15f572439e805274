/* How long the viewer has taken to draw, for `sim view --stats`. */
#pragma once

#include <stddef.h>

/* A frame's time includes handling the input that led to it. */
struct frame_times {
    size_t count;
    double total_seconds, worst_seconds;
};
