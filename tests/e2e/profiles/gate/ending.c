/* It does its work and exits with 0, unless its argument is `crash` or a status. */
#include <stdlib.h>
#include <string.h>

__attribute__((noipa)) static void work(void)
{
    for (int trip = 0; trip < 100000; trip++)
        __asm__ volatile("");
}

int main(int count, char **words)
{
    if (count > 1 && strcmp(words[1], "crash") == 0)
        abort();
    if (count > 1)
        return atoi(words[1]);
    work();
    return 0;
}
