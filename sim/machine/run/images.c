/* Turns the user's options into the request for a set of images. */
#include "sim/machine/run/images.h"

#include <unistd.h>

#include "cpu/timing/core/loading.h"
#include "loader/flash/flash_open.h"
#include "sim/board/file/board_file.h"
#include "sim/board/file/values.h"
#include "sim/board/run/platform.h"
#include "support/base/alloc.h"

char *images_path_in(const char *request)
{
    const char *at = access(request, F_OK) == 0 ? NULL : strrchr(request, '@');

    return at ? alloc_printf("%.*s", (int)(at - request), request) : alloc_string(request);
}

/* The request borrows its path from `paths`. */
static bool add_request(struct image_set_request *set, const char *text, owned_texts *paths, struct error *err)
{
    const char *path = *ARRAY_PUSH(paths) = images_path_in(text), *at = text + strlen(path);
    struct image_request *request = ARRAY_PUSH(&set->files);

    *request = (struct image_request){ .path = path, .has_address = *at == '@' };
    return !request->has_address || board_parse_word(at + 1, &request->address, err) ||
           error_set(err,
                     "%.200s does not exist, and is not FILE@ADDRESS either, as app.bin@0x08004000 would be; "
                     "check the path",
                     text);
}

/* A board or core that does not load is reported now, since an image that needs its hints would fail for that. */
static bool find_hints(const struct machine_options *options, struct image_hints *hints, struct error *err)
{
    struct board board = { 0 };
    struct core core;
    bool ok = !options->board || board_load(&board, options->board, err);
    const char *core_name = options->core ? options->core : board.core;

    if (ok && board.regions.count > 0) {
        hints->has_memory = true;
        hints->first_memory = board.regions.items[0].start;
    }
    ok = ok && (!core_name || core_load(&core, core_name, err));
    if (ok && core_name) {
        hints->family = core.family;
        hints->is_microcontroller = core_is_microcontroller(&core);
        hints->has_64_bits = core_has_feature(&core, core.family->feature_64_bit);
    } else if (ok && board.gic.version != 0) {
        hints->family = &arm_family;
        hints->has_64_bits = true;
    }
    board_free(&board);
    return ok;
}

static bool names_flash_file(const char *request)
{
    char *path = images_path_in(request);
    bool has_address = strlen(path) < strlen(request);
    bool is_flash_file = has_address ? access(path, F_OK) == 0 : flash_file_is_likely(path);

    free(path);
    return is_flash_file;
}

static bool request_program(struct machine *machine, struct image_set_request *request, owned_texts *paths,
                            struct error *err)
{
    const struct program_options *options = &machine->options->process;

    if (!options->sysroot && !options->handover && names_flash_file(options->path))
        return add_request(request, options->path, paths, err) && find_hints(machine->options, &request->hints, err);

    *ARRAY_PUSH(&request->files) = (struct image_request){ .path = options->path };
    request->program = program_locate(options, &machine->location, err);
    if (machine->location.root && options->repeatable)
        sysroot_reveal(machine->location.root, options->arguments, options->writes_root);
    return request->program != NULL;
}

/* For a Linux program, --load and --symbols are refused later, which says more than a fault in their files would. */
static bool request_others(const struct machine_options *options, struct image_set_request *request, owned_texts *paths,
                           struct error *err)
{
    const struct image *program = request->program;

    if (program && (program->interpreter || program->is_marked_for_linux) && !firmware_is_evident(program))
        return true;
    request->symbol_files = &options->symbol_files;
    ARRAY_FOR_EACH (load, &options->loads) {
        if (!add_request(request, *load, paths, err))
            return false;
    }
    return true;
}

bool images_open(struct machine *machine, struct error *err)
{
    struct image_set_request request = { .symbol_files = &(text_list){ 0 } };
    owned_texts paths = { 0 };
    bool ok =
        request_program(machine, &request, &paths, err) && request_others(machine->options, &request, &paths, err);

    if (ok)
        ok = image_set_open(&machine->images, &request, err);
    else
        image_close(request.program);
    ARRAY_FREE(&request.files);
    owned_texts_free(&paths);
    return ok;
}
