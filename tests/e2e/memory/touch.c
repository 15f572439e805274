/* Touches each 4 KiB of 4 MiB, unmaps that, and checks that the peak size remembers it. */
#include "pages.h"

int main(void)
{
    volatile char *pages = map_apart(4 << 20);

    for (long offset = 0; offset < 4 << 20; offset += 4096)
        pages[offset] = 0;

    struct rusage usage;
    CHECK(munmap((char *)pages, 4 << 20) == 0 && getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss >= 4 << 10);
    CHECK(status_figure("VmHWM:") >= 4 << 10 && status_figure("VmRSS:") < 4 << 10);
    return failures;
}
