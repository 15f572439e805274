/* Glyphs from SDL2_ttf. Each is rendered once. */
#pragma once

#include "sim/view/paint/canvas.h"
#include "sim/view/sdl/libraries.h"
#include "support/containers/array.h"
#include "support/containers/map.h"

struct fonts {
    struct typesetter typesetter;
    const struct libraries *call;
    TTF_Font *faces[FONT_COUNT];
    struct map glyphs; /* By font and character. */
    ARRAY(struct glyph *) rendered;
};

/* `file` is null for the system's fonts. Call fonts_close even if this fails. */
bool fonts_open(struct fonts *fonts, const struct libraries *call, const char *file, double scale, struct error *err);
/* Does nothing to fonts that are zeroed. */
void fonts_close(struct fonts *fonts);
