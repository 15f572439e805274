/* The input is a program: it is loaded, searched for functions and lines, and started. */
#include "loader/elf/image.h"
#include "tests/fuzzing/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err;
    struct machine_options options = options_for_guest(input_file("./program", data, size));
    struct image *library = image_open_library(options.process.path, "library", &err);

    if (library) {
        image_read_functions(library);
        image_close(library);
    }
    options.engine.max_instructions = 200;
    run_guest(&options);
    return 0;
}
