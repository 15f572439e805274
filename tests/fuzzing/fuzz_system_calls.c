/* The input's first byte chooses an ABI, and the rest is a script for guests/caller.c. */
#include "tests/fuzzing/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const guests[] = { "/guests/caller-armel", "/guests/caller-arm64", "/guests/caller-powerpc",
                                          "/guests/caller-ppc64el" };

    if (size == 0)
        return 0;

    struct run_settings settings = settings_for_guest(guests[data[0] % COUNT(guests)]);
    settings.machine.process.strace = discarded_output();
    input_file("script", data + 1, size - 1);
    run_guest(&settings);
    return 0;
}
