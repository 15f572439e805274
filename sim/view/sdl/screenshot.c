/* Draws one frame without a window, and saves it as PNG or BMP. */
#include "profile/store/store_file.h"
#include "sim/view/display.h"
#include "sim/view/sdl/frame.h"
#include "support/base/alloc.h"

enum {
    BMP_HEADER_ROOM = 1024,
};

struct picture {
    char *bytes;
    size_t size;
};

typedef bool picture_encoder(const struct frame *frame, struct picture *picture);

static bool encode_bmp(const struct frame *frame, struct picture *picture)
{
    const struct libraries *call = &frame->call;
    size_t room = BMP_HEADER_ROOM + (size_t)frame->surface->pitch * frame->surface->h;

    picture->bytes = alloc_zeroed(room, 1);
    SDL_RWops *stream = call->SDL_RWFromMem(picture->bytes, (int)room);
    if (!stream)
        return false;

    bool ok = call->SDL_SaveBMP_RW(frame->surface, stream, false) == 0;
    picture->size = stream->seek(stream, 0, RW_SEEK_CUR);
    stream->close(stream);
    return ok;
}

static bool encode_png(const struct frame *frame, struct picture *picture)
{
    const SDL_Surface *surface = frame->surface;
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = surface->w, .height = surface->h, .format = PNG_FORMAT_RGB
    };
    void *pixels = alloc_zeroed(surface->h, PNG_IMAGE_ROW_STRIDE(image));

    picture->size = PNG_IMAGE_PNG_SIZE_MAX(image);
    picture->bytes = alloc_zeroed(picture->size, 1);
    bool ok =
        frame->call.SDL_ConvertPixels(surface->w, surface->h, surface->format->format, surface->pixels, surface->pitch,
                                      SDL_PIXELFORMAT_RGB24, pixels, (int)PNG_IMAGE_ROW_STRIDE(image)) == 0 &&
        frame->call.png_image_write_to_memory(&image, picture->bytes, &picture->size, false, pixels, 0, NULL);
    free(pixels);
    return ok;
}

/* Null if the name is of no format that we write. */
static picture_encoder *encoder_for(const char *path)
{
    const char *extension = strrchr(path, '.');

    if (extension && strcasecmp(extension, ".png") == 0)
        return encode_png;
    return extension && strcasecmp(extension, ".bmp") == 0 ? encode_bmp : NULL;
}

static void write_picture(const void *content, FILE *out)
{
    const struct picture *picture = content;
    fwrite(picture->bytes, 1, picture->size, out);
}

static bool save(const struct frame *frame, picture_encoder *encode, const char *path, struct error *err)
{
    struct picture picture = { 0 };
    bool ok = encode(frame, &picture) ? store_file(&picture, write_picture, path, err)
                                      : error_set(err, "cannot make the picture %s; give a smaller --size", path);

    free(picture.bytes);
    return ok;
}

bool display_in_file(struct view *view, const struct display_options *options, const char *path,
                     struct frame_times *times, struct error *err)
{
    picture_encoder *encode = encoder_for(path);
    if (!encode)
        return error_set(err, "--screenshot writes PNG and BMP files; give a name that ends with .png or .bmp, not %s",
                         path);

    double scale = options->scale > 0 ? options->scale : 1;
    struct point size = { (int)(options->width * scale), (int)(options->height * scale) };
    struct frame frame = { 0 };
    bool ok = libraries_load(&frame.call, err) && frame_resize(&frame, view, size, scale, options->font, err);

    if (ok) {
        frame_begin(&frame);
        frame_paint(&frame, view, times);
        ok = save(&frame, encode, path, err);
    }
    frame_free(&frame);
    return ok;
}
