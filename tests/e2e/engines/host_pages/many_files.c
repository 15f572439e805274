/* Maps one file many times, and then many files, closing each. It prints how that went. */
#include "probe.h"

static const char *map_many(int are_different)
{
    for (int i = 0; i < 200; i++) {
        int fd = are_different ? lettered_file("new", PAGE, 0600) : open("file", O_RDONLY);
        if (fd < 0 || mmap(NULL, PAGE, PROT_READ, MAP_SHARED, fd, 0) == MAP_FAILED)
            return strerror(errno);
        close(fd);
    }
    return "all mapped";
}

int main(void)
{
    close(lettered_file("file", PAGE, 0600));
    printf("one file: %s\n", map_many(0));
    printf("many files: %s\n", map_many(1));
    return 0;
}
