/* A library with one array, whose name is TABLE. */
#include "walk.h"

static char TABLE[16 * PAGE] PAGE_ALIGNED;

char *find_table(void)
{
    return TABLE;
}
