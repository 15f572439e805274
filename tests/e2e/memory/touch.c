/* Touches each 4 KiB of 4 MiB. */
#include "pages.h"

int main(void)
{
    volatile char *pages = map_apart(4 << 20);

    for (long offset = 0; offset < 4 << 20; offset += 4096)
        pages[offset] = 0;
    return failures;
}
