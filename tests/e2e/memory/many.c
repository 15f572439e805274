/* Splits a mapping until that is refused, and prints how many mappings it then has. */
#include "pages.h"

enum {
    LIMIT = 65530,
};

static long count_mappings(void)
{
    static char text[1 << 16];
    long count = 0, fd = open("/proc/self/maps", O_RDONLY);

    for (ssize_t size; (size = read(fd, text, sizeof text)) > 0;)
        for (char *line = text; (line = memchr(line, '\n', text + size - line)); line++)
            count++;
    return count;
}

/* With an argument, the mappings differ only in a flag, which takes none of the host's. */
int main(int argc, char **argv)
{
    char *pages = map_apart((LIMIT + 8) * PAGE), *next = pages;

    (void)argv;
    while ((argc > 1 ? madvise(next, PAGE, MADV_DONTDUMP) : mprotect(next, PAGE, PROT_READ)) == 0)
        next += 2 * PAGE;
    CHECK(errno == (argc > 1 ? EAGAIN : ENOMEM));
    printf("%ld\n", count_mappings());

    CHECK_FAILS(mprotect(next + PAGE, PAGE, PROT_NONE), ENOMEM);
    CHECK(munmap(pages, next - pages) == 0 && mprotect(next + PAGE, PAGE, PROT_NONE) == 0);
    return failures;
}
