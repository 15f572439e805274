/* Asks for memory until it is refused, and prints how much it got. */
#include "../../common/check.h"

#include <sys/mman.h>

static void *map(size_t size, int protection, int flags)
{
    return mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

int main(void)
{
    size_t gibibyte = 1UL << 30, mappings = 0, gibibytes = 0;
    char *pages = map(3 * 4096, PROT_READ, 0);

    CHECK_FAILS(map(17 * gibibyte, PROT_WRITE, 0), ENOMEM);
    CHECK(munmap(map(17 * gibibyte, PROT_WRITE, MAP_NORESERVE), 17 * gibibyte) == 0);
    while (map(gibibyte, PROT_WRITE, 0) != MAP_FAILED)
        gibibytes++;
    CHECK(errno == ENOMEM);
    while (map(4096, mappings % 2 ? PROT_READ : PROT_NONE, 0) != MAP_FAILED)
        mappings++;
    CHECK(errno == ENOMEM);

    /* To take out the middle of a mapping makes one more. */
    CHECK_FAILS(munmap(pages + 4096, 4096), ENOMEM);
    CHECK_FAILS(mremap(pages + 4096, 4096, 4096, MREMAP_MAYMOVE | MREMAP_FIXED, (void *)0x10000), ENOMEM);
    CHECK(munmap(pages, 3 * 4096) == 0);
    printf("%zu %zu\n", gibibytes, mappings);
    return failures;
}
