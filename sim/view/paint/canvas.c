/* Fills, blends and sets text in an array of pixels. */
#include "sim/view/paint/canvas.h"

#include <limits.h>
#include <wchar.h>

#include "profile/names/names.h"
#include "support/base/alloc.h"
#include "support/base/bits.h"

#define ELLIPSIS L'\u2026'

enum {
    MAX_CHARACTERS = 1024, /* More than a screen holds on one line. */
    MIN_CHARACTERS_BEFORE_ELLIPSIS = 2,
};

/* The glyphs of one line of text, with room for an ellipsis. */
struct line {
    const struct glyph *glyphs[MAX_CHARACTERS + 1];
    size_t count;
    int width;
};

/*
 * Red and blue are 16 bits apart, so one multiplication scales both. The opacity is stretched from 0..255 to 0..256, so
 * that a shift by 8 divides by the sum of the weights.
 */
uint32_t blend(uint32_t below, uint32_t above, unsigned opacity)
{
    const uint32_t red_and_blue = 0xff00ff, green = 0x00ff00;
    uint32_t of_above = opacity + opacity / 128, of_below = 256 - of_above;

    return (((below & red_and_blue) * of_below + (above & red_and_blue) * of_above) >> 8 & red_and_blue) |
           (((below & green) * of_below + (above & green) * of_above) >> 8 & green);
}

static uint32_t *pixel_at(const struct canvas *canvas, int x, int y)
{
    return canvas->pixels + (ptrdiff_t)y * canvas->pitch + x;
}

struct canvas canvas_within(const struct canvas *canvas, struct rect rect)
{
    struct canvas part = *canvas;

    part.clip = rect_overlap(canvas->clip, rect);
    return part;
}

void canvas_fill(const struct canvas *canvas, struct rect rect, uint32_t colour)
{
    _Static_assert(sizeof(wchar_t) == sizeof colour, "wmemset fills pixels");

    rect = rect_overlap(rect, canvas->clip);
    for (int y = rect.y; y < rect.y + rect.height && rect.width > 0; y++)
        wmemset((wchar_t *)pixel_at(canvas, rect.x, y), (wchar_t)colour, rect.width);
}

void canvas_tint(const struct canvas *canvas, struct rect rect, uint32_t colour, unsigned opacity)
{
    rect = rect_overlap(rect, canvas->clip);
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        for (int x = rect.x; x < rect.x + rect.width; x++)
            *pixel_at(canvas, x, y) = blend(*pixel_at(canvas, x, y), colour, opacity);
    }
}

void canvas_outline(const struct canvas *canvas, struct rect rect, int thickness, uint32_t colour)
{
    canvas_fill(canvas, cut_top(&rect, thickness), colour);
    canvas_fill(canvas, cut_bottom(&rect, thickness), colour);
    canvas_fill(canvas, cut_left(&rect, thickness), colour);
    canvas_fill(canvas, cut_right(&rect, thickness), colour);
}

static void append_glyph(struct line *line, const struct glyph *glyph)
{
    line->glyphs[line->count++] = glyph;
    line->width += glyph->advance;
}

/* Finds the glyphs of as much text as fits in `room` pixels, ending with an ellipsis if that is not all of it. */
static void set_line(struct line *line, struct typesetter *typesetter, enum font font, const char *text, int room)
{
    wchar_t characters[MAX_CHARACTERS];
    size_t count = display_characters(text, characters, MAX_CHARACTERS);

    line->count = line->width = 0;
    while (line->count < count && line->width <= room)
        append_glyph(line, typesetter->find_glyph(typesetter, font, characters[line->count]));
    if (line->width <= room)
        return;

    const struct glyph *ellipsis = typesetter->find_glyph(typesetter, font, ELLIPSIS);
    while (line->count > 0 && line->width + ellipsis->advance > room)
        line->width -= line->glyphs[--line->count]->advance;
    if (line->count >= MIN_CHARACTERS_BEFORE_ELLIPSIS)
        append_glyph(line, ellipsis);
    else
        line->count = line->width = 0;
}

static void draw_glyph(const struct canvas *canvas, const struct glyph *glyph, struct point corner, uint32_t colour)
{
    struct rect rect = rect_overlap((struct rect){ corner.x, corner.y, glyph->width, glyph->height }, canvas->clip);

    for (int y = rect.y; y < rect.y + rect.height; y++) {
        const uint8_t *coverage = glyph->coverage + (y - corner.y) * glyph->width;
        for (int x = rect.x; x < rect.x + rect.width; x++) {
            if (coverage[x - corner.x] > 0)
                *pixel_at(canvas, x, y) = blend(*pixel_at(canvas, x, y), colour, coverage[x - corner.x]);
        }
    }
}

int canvas_text(const struct canvas *canvas, struct rect rect, struct pen pen, const char *text)
{
    struct line line;

    set_line(&line, canvas->typesetter, pen.font, text, rect.width);

    int spare = rect.width - line.width;
    int x = rect.x + (pen.alignment == ALIGN_RIGHT ? spare : pen.alignment == ALIGN_CENTRE ? spare / 2 : 0);
    for (size_t i = 0; i < line.count; i++) {
        const struct glyph *glyph = line.glyphs[i];
        struct point corner = { x + glyph->left, rect.y + rect.height / 2 + glyph->top };
        draw_glyph(canvas, glyph, corner, pen.colour);
        x += glyph->advance;
    }
    return line.width;
}

int canvas_print(const struct canvas *canvas, struct rect rect, struct pen pen, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = alloc_vprintf(format, arguments);
    va_end(arguments);

    int width = canvas_text(canvas, rect, pen, text);
    free(text);
    return width;
}

int canvas_text_width(const struct canvas *canvas, enum font font, const char *text)
{
    struct line line;

    set_line(&line, canvas->typesetter, font, text, INT_MAX);
    return line.width;
}
