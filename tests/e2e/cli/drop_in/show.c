/* Prints what qemu-user's options change, and exits with its first argument. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/utsname.h>

__attribute__((noipa)) static void show_variable(const char *name)
{
    printf("%s=%s\n", name, getenv(name) ? getenv(name) : "unset");
}

int main(int argc, char **argv)
{
    struct utsname names;
    struct rlimit stack;

    uname(&names);
    getrlimit(RLIMIT_STACK, &stack);
    printf("name=%s\nrelease=%s\nstack=%lu\n", argv[0], names.release, (unsigned long)stack.rlim_cur);
    show_variable("ONE");
    show_variable("TWO");
    return argc > 1 ? atoi(argv[1]) : 0;
}
