/* Prints the size of the address space as the sanitizers work it out, from where the stack is. */
#include <stdio.h>

int main(void)
{
    printf("%d\n", 64 - __builtin_clzl((unsigned long)__builtin_frame_address(0)));
    return 0;
}
