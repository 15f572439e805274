/* The input is a board file, for firmware that reaches into all parts of its address space. */
#include "tests/fuzzing/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct run_settings settings = settings_for_guest("/guests/work-m3");

    settings.machine.board = input_file("./board.ini", data, size);
    run_guest(&settings);
    return 0;
}
