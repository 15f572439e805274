/*
 * Prints the size of the address space as the sanitizers work it out, from where the stack is. With an argument, it
 * prints where its code is.
 */
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc > 1)
        return printf("%p\n", (void *)main) < 0;
    printf("%d\n", 64 - __builtin_clzl((unsigned long)__builtin_frame_address(0)));
    return 0;
}
