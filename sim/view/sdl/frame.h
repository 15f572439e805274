/* A picture of the view, as an SDL surface. */
#pragma once

#include "sim/view/paint/frame_times.h"
#include "sim/view/sdl/fonts.h"
#include "sim/view/state/view.h"

struct frame {
    struct libraries call; /* The libraries' functions, as in `call.SDL_Init(...)`. */
    struct fonts fonts;
    double scale; /* The scale that the fonts were opened at. */
    SDL_Surface *surface;
    double start; /* When the work on the next picture began, in seconds. */
};

/* Fits the frame and the view to a size in pixels. Start with a zeroed frame whose libraries are loaded. */
bool frame_resize(struct frame *frame, struct view *view, struct point size, double scale, const char *font,
                  struct error *err);
void frame_free(struct frame *frame);

/* Starts the clock for the next picture. */
void frame_begin(struct frame *frame);
/* Draws the view into the surface, and adds the time since frame_begin to `times`. */
void frame_paint(struct frame *frame, const struct view *view, struct frame_times *times);
