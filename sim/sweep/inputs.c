/* Describes the simulator, program, environment and board of a sweep as text, so that a change in any shows. */
#include "sim/sweep/inputs.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "sim/board/file/board_file.h"
#include "sim/layer/reads.h"
#include "sim/machine/run/images.h"
#include "sim/machine/sim.h"
#include "sim/platform/locate.h"
#include "support/base/alloc.h"

/* Anything but a regular file is skipped. The points themselves report a file that is missing or bad. */
static void describe_file(const char *name, const char *path, FILE *out)
{
    struct stat status;

    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        fprintf(out, "%s has %lld bytes and the CRC %08lx\n", name, (long long)status.st_size, checksum_of_file(path));
}

/* `request` is FILE or FILE@ADDRESS. */
static void describe_image(const char *request, FILE *out)
{
    char *path = images_path_in(request);

    describe_file(path, path, out);
    free(path);
}

static void describe_program(const char *program, const char *sysroot, FILE *out)
{
    struct program_location location;
    struct error ignored;
    struct image *image =
        program_locate(&(struct program_options){ .path = program, .sysroot = sysroot }, &location, &ignored);

    if (image) {
        describe_file(program, location.host, out);
        fprintf(out, "it is %s, and its root is %s\n", location.host, location.root ? location.root->directory : "/");
        image_close(image);
    } else {
        describe_image(program, out);
    }
    program_location_free(&location);
}

/* Its lines may come from a peripheral's file. */
static void describe_device(const struct board_device *device, FILE *out)
{
    unsigned long checksum = 0;

    ARRAY_FOR_EACH (line, &device->lines) {
        checksum = crc32_z(checksum, (const uint8_t *)line->key, strlen(line->key) + 1);
        checksum = crc32_z(checksum, (const uint8_t *)line->value, strlen(line->value) + 1);
        if (ini_names_match(line->key, "input"))
            describe_file(line->value, line->value, out);
    }
    fprintf(out, "the device %s has the CRC %08lx\n", device->part.name, checksum);
}

/* `request` is the DEVICE=FILE of --input. */
static void describe_input(const char *request, FILE *out)
{
    const char *equals = request + strcspn(request, "="), *rest = equals + (*equals != '\0');
    char *path = ini_copy_trimmed(rest, strlen(rest));

    describe_file(path, path, out);
    free(path);
}

void sweep_describe_board(const char *name_or_path, FILE *out)
{
    struct board board;
    struct error ignored;

    board_load(&board, name_or_path, &ignored);
    ARRAY_FOR_EACH (path, &board.files)
        describe_file(*path, *path, out);
    ARRAY_FOR_EACH (device, &board.peripherals)
        describe_device(device, out);
    if (board.core)
        describe_file(board.core, board.core, out);
    board_free(&board);
}

/* The variables may hold secrets, so only their checksum is kept. */
static void describe_surroundings(char *const *environment, FILE *out)
{
    unsigned long checksum = 0;
    char *directory = getcwd(NULL, 0);
    mode_t mask = umask(0);

    umask(mask);
    for (; *environment; environment++)
        checksum = crc32_z(checksum, (const uint8_t *)*environment, strlen(*environment) + 1);
    fprintf(out, "it starts in %s, with the umask %03o and an environment with the CRC %08lx\n",
            directory ? directory : "no directory", mask, checksum);
    free(directory);
}

char *sweep_describe_inputs(const char *program, const struct machine_options *options, char *const *environment)
{
    char *text;
    size_t size;
    FILE *out = alloc_text_stream(&text, &size);

    describe_file("sim " SIM_VERSION, "/proc/self/exe", out);
    describe_program(program, options->process.sysroot, out);
    describe_surroundings(environment, out);
    if (options->board)
        sweep_describe_board(options->board, out);
    if (options->svd)
        describe_file(options->svd, options->svd, out);
    ARRAY_FOR_EACH (request, &options->loads)
        describe_image(*request, out);
    ARRAY_FOR_EACH (request, &options->inputs)
        describe_input(*request, out);
    ARRAY_FOR_EACH (path, &options->symbol_files)
        describe_file(*path, *path, out);
    fclose(out);
    return text;
}
