/* Keeps a surface and fonts that fit the window, and times the painting. */
#include "sim/view/sdl/frame.h"

#include "sim/host/host_time.h"
#include "sim/view/paint/paint.h"

bool frame_resize(struct frame *frame, struct view *view, struct point size, double scale, const char *font,
                  struct error *err)
{
    const struct libraries *call = &frame->call;

    if (frame->surface && frame->surface->w == size.x && frame->surface->h == size.y && frame->scale == scale)
        return true;
    if (frame->scale != scale) {
        fonts_close(&frame->fonts);
        if (!fonts_open(&frame->fonts, call, font, scale, err))
            return false;
        frame->scale = scale;
    }
    call->SDL_FreeSurface(frame->surface);
    frame->surface = call->SDL_CreateRGBSurfaceWithFormat(0, size.x, size.y, 32, SDL_PIXELFORMAT_RGB888);
    if (!frame->surface)
        return error_set(err, "cannot draw %d by %d pixels (%s); give a smaller --size", size.x, size.y,
                         call->SDL_GetError());
    view_resize(view, size.x, size.y, scale);
    return true;
}

void frame_free(struct frame *frame)
{
    fonts_close(&frame->fonts);
    if (frame->surface)
        frame->call.SDL_FreeSurface(frame->surface);
}

void frame_begin(struct frame *frame)
{
    frame->start = host_seconds();
}

void frame_paint(struct frame *frame, const struct view *view, struct frame_times *times)
{
    const SDL_Surface *surface = frame->surface;
    struct canvas canvas = {
        .pixels = surface->pixels,
        .pitch = surface->pitch / (int)sizeof *canvas.pixels,
        .clip = { 0, 0, surface->w, surface->h },
        .typesetter = &frame->fonts.typesetter,
    };

    paint_view(&canvas, view);

    double seconds = host_seconds() - frame->start;
    times->count++;
    times->total_seconds += seconds;
    times->worst_seconds = MAX(times->worst_seconds, seconds);
}
