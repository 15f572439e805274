/* The input is a program: it is loaded, searched for functions and lines, and started. */
#include "loader/elf/image_open.h"
#include "tests/fuzzing/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err;
    struct run_settings settings = settings_for_guest(input_file("./program", data, size));
    struct image *library = image_open_library(settings.machine.process.path, "library", &err);

    if (library) {
        image_read_functions(library);
        image_close(library);
    }
    settings.machine.engine.max_instructions = 200;
    run_guest(&settings);
    return 0;
}
