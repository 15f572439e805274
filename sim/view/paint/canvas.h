/* Rectangles and text, drawn into memory. Colours are 0xRRGGBB. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "sim/view/state/rect.h"

enum font {
    FONT_PLAIN,
    FONT_BOLD,
    FONT_CODE,
    FONT_COUNT,
};

/* The image of one character. It is placed from an origin, which is at half the height of the line. */
struct glyph {
    int left, top; /* The offset from the origin to the image's top left corner. */
    int advance;   /* How far to the right the next character's origin lies. */
    int width, height;
    uint8_t coverage[]; /* How much ink each pixel has, from 0 to 255, row by row. */
};

/* The source of glyphs, which sim/view/sdl/fonts.h implements. */
struct typesetter {
    /* Never gives null. */
    const struct glyph *(*find_glyph)(struct typesetter *typesetter, enum font font, wchar_t character);
};

struct canvas {
    uint32_t *pixels;
    int pitch;        /* The distance from one row to the next, in pixels. */
    struct rect clip; /* Nothing is drawn outside it. */
    struct typesetter *typesetter;
};

enum alignment {
    ALIGN_LEFT,
    ALIGN_RIGHT,
    ALIGN_CENTRE,
};

/* How text is drawn. */
struct pen {
    uint32_t colour;
    enum font font;
    enum alignment alignment;
};

/* A canvas on the same pixels, which is also clipped to the rectangle. */
struct canvas canvas_within(const struct canvas *canvas, struct rect rect);

void canvas_fill(const struct canvas *canvas, struct rect rect, uint32_t colour);
/* Blends a colour over the rectangle, with an opacity from 0 to 255. */
void canvas_tint(const struct canvas *canvas, struct rect rect, uint32_t colour, unsigned opacity);
/* Draws a border just inside the rectangle. */
void canvas_outline(const struct canvas *canvas, struct rect rect, int thickness, uint32_t colour);

/*
 * Draws one line of text that is safe to show, in the middle of the rectangle's height. What does not fit gives way to
 * an ellipsis. Returns the width that it took.
 */
int canvas_text(const struct canvas *canvas, struct rect rect, struct pen pen, const char *text);
int canvas_print(const struct canvas *canvas, struct rect rect, struct pen pen, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
int canvas_text_width(const struct canvas *canvas, enum font font, const char *text);

/* The colour of `above` laid over `below`, with an opacity from 0 to 255. */
uint32_t blend(uint32_t below, uint32_t above, unsigned opacity);
