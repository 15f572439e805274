/* Finds fonts with Fontconfig, and renders their glyphs with SDL2_ttf. */
#include "sim/view/sdl/fonts.h"

#include "sim/view/state/layout.h"
#include "support/base/alloc.h"
#include "support/base/bits.h"
#include "support/containers/list.h"

/* The fonts to ask the system for, in Fontconfig's syntax. */
static const char *const patterns[FONT_COUNT] = {
    [FONT_PLAIN] = "sans-serif",
    [FONT_BOLD] = "sans-serif:bold",
    [FONT_CODE] = "monospace",
};

/* The path of the system's file for a font, or null if it has no font at all. Release it with free. */
static char *find_file(const struct libraries *call, enum font font)
{
    FcPattern *wanted = call->FcNameParse((const FcChar8 *)patterns[font]);
    FcResult result;
    FcChar8 *file;
    char *path = NULL;

    call->FcConfigSubstitute(NULL, wanted, FcMatchPattern);
    call->FcDefaultSubstitute(wanted);

    FcPattern *found = call->FcFontMatch(NULL, wanted, &result);
    if (found) {
        if (call->FcPatternGetString(found, FC_FILE, 0, &file) == FcResultMatch)
            path = alloc_string((const char *)file);
        call->FcPatternDestroy(found);
    }
    call->FcPatternDestroy(wanted);
    return path;
}

static struct glyph *render(const struct libraries *call, TTF_Font *face, wchar_t character)
{
    /* A shaded surface has 256 steps from the one colour to the other, so its bytes are the coverage. */
    const SDL_Color white = { 255, 255, 255, 255 }, black = { 0, 0, 0, 255 };
    SDL_Surface *image = call->TTF_RenderGlyph32_Shaded(face, character, white, black);
    int width = image ? image->w : 0, height = image ? image->h : 0, rise = 0;
    struct glyph *glyph = alloc_zeroed(1, sizeof *glyph + (size_t)width * height);

    call->TTF_GlyphMetrics32(face, character, &glyph->left, NULL, NULL, &rise, &glyph->advance);
    /*
     * SDL2_ttf renders a glyph as a whole line of text, whose image already has the glyph's offsets in it. The image
     * starts further left or higher up only where the glyph sticks out of the line.
     */
    glyph->left = MIN(glyph->left, 0);
    glyph->top = -call->TTF_FontHeight(face) / 2 - MAX(rise - call->TTF_FontAscent(face), 0);
    glyph->width = width;
    glyph->height = height;
    for (int y = 0; y < height; y++)
        memcpy(glyph->coverage + y * width, (const uint8_t *)image->pixels + y * image->pitch, width);
    call->SDL_FreeSurface(image);
    return glyph;
}

static const struct glyph *find_glyph(struct typesetter *typesetter, enum font font, wchar_t character)
{
    struct fonts *fonts = CONTAINER_OF(typesetter, struct fonts, typesetter);
    uint64_t key = (uint64_t)character * FONT_COUNT + font;
    struct glyph *glyph = map_get_pointer(&fonts->glyphs, key);

    if (!glyph) {
        glyph = *ARRAY_PUSH(&fonts->rendered) = render(fonts->call, fonts->faces[font], character);
        map_put_pointer(&fonts->glyphs, key, glyph);
    }
    return glyph;
}

static bool open_face(struct fonts *fonts, enum font font, const char *file, double scale, struct error *err)
{
    const struct libraries *call = fonts->call;

    if (!file)
        return error_set(err, "this system has no font; install one, such as fonts-dejavu-core, or give --font FILE");
    fonts->faces[font] = call->TTF_OpenFont(file, (int)(FONT_SIZE * scale + 0.5));
    if (!fonts->faces[font])
        return error_set(err, "cannot use %s as a font (%s); give --font a TrueType or OpenType file", file,
                         call->SDL_GetError());
    call->TTF_SetFontHinting(fonts->faces[font], TTF_HINTING_LIGHT);
    return true;
}

bool fonts_open(struct fonts *fonts, const struct libraries *call, const char *file, double scale, struct error *err)
{
    bool ok = call->TTF_Init() == 0 || error_set(err, "cannot start SDL2_ttf: %s", call->SDL_GetError());

    *fonts = (struct fonts){ .typesetter = { find_glyph }, .call = call };
    for (enum font font = 0; font < FONT_COUNT && ok; font++) {
        char *found = file ? NULL : find_file(call, font);
        ok = open_face(fonts, font, file ? file : found, scale, err);
        free(found);
    }
    call->FcFini();
    return ok;
}

void fonts_close(struct fonts *fonts)
{
    if (!fonts->call)
        return;
    for (enum font font = 0; font < FONT_COUNT; font++)
        fonts->call->TTF_CloseFont(fonts->faces[font]);
    fonts->call->TTF_Quit();
    ARRAY_FOR_EACH (glyph, &fonts->rendered)
        free(*glyph);
    ARRAY_FREE(&fonts->rendered);
    map_free(&fonts->glyphs);
    *fonts = (struct fonts){ 0 };
}
