/* Prints how it was started. With the first argument `again` or `memfd` it then executes itself in that way. */
#define _GNU_SOURCE

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    char name[16], *again[] = { "second", NULL };

    printf("arguments:");
    for (int i = 0; i < argc; i++)
        printf(" [%s]", argv[i]);
    printf("\ndescriptors:");
    for (int fd = 0; fd < 1000; fd++)
        if (fcntl(fd, F_GETFD) >= 0)
            printf(" %d", fd);
    prctl(PR_GET_NAME, name);
    printf("\nname: %s\nexecuted: %s\n", name, (const char *)getauxval(AT_EXECFN));
    fflush(stdout);

    if (argc > 1 && strcmp(argv[1], "again") == 0) {
        execv("/proc/self/exe", again);
        return 1;
    }
    if (argc > 1 && strcmp(argv[1], "memfd") == 0) {
        int copy = memfd_create("copy", MFD_CLOEXEC);
        sendfile(copy, open("/proc/self/exe", O_RDONLY | O_CLOEXEC), NULL, INT_MAX);
        fexecve(copy, again, environ);
        return 1;
    }
    return 0;
}
