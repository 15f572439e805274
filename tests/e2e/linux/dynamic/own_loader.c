/* Maps libraries with no help from the dynamic loader. Takes two of them, and the offset of a function in both. */
#include "../../common/check.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SIZE = 4096,
};

/* Overwrites one file in place, as cp would. */
static int install(const char *library)
{
    static char bytes[1 << 17];
    int size = read(open(library, O_RDONLY), bytes, sizeof bytes),
        fd = open("copy.so", O_RDWR | O_CREAT | O_TRUNC, 0600);
    CHECK(write(fd, bytes, size) == size);
    return fd;
}

static void call(char *base, const char *offset)
{
    CHECK(((int (*)(int))(base + strtol(offset, NULL, 16)))(1) == 2);
}

int main(int argc, char **argv)
{
    (void)argc;
    char *code = mmap(NULL, SIZE, PROT_READ, MAP_PRIVATE, install(argv[1]), 0);
    CHECK(mprotect(code, SIZE, PROT_READ | PROT_EXEC) == 0);
    call(code, argv[3]);

    void *elsewhere = mmap(NULL, SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    code = mremap(code, SIZE, SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, elsewhere);
    call(code, argv[3]);

    call(mmap(code, SIZE, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED, install(argv[2]), 0), argv[3]);
    return failures;
}
