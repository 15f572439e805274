/* The function that the tests count, and a variable with the name of one in another source file. */
#include "walk.h"

__attribute__((noipa)) void walk(const volatile char *next, const volatile char *end, size_t stride)
{
    for (; next < end; next += stride)
        (void)*next;
}

static char twin[3 * PAGE] PAGE_ALIGNED;

void walk_other_twin(void)
{
    walk_pages(twin, 3);
}
