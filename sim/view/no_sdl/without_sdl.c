/* Takes the place of sim/view/sdl in a build that has no headers for it. */
#include "sim/view/display.h"

static bool refuse(struct error *err)
{
    return error_set(err, "this sim was built without SDL2; install libsdl2-dev, libsdl2-ttf-dev and "
                          "libfontconfig-dev, and run make again; the static build never has a viewer");
}

bool display_in_window(struct view *view, const struct display_options *options, struct frame_times *times,
                       struct error *err)
{
    (void)view, (void)options, (void)times;
    return refuse(err);
}

bool display_in_file(struct view *view, const struct display_options *options, const char *path,
                     struct frame_times *times, struct error *err)
{
    (void)view, (void)options, (void)path, (void)times;
    return refuse(err);
}
