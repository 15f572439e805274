/* It gives up at once on a core without the atomic instructions of Armv8.1. */
#include <sys/auxv.h>

int main(void)
{
    if (!(getauxval(AT_HWCAP) & HWCAP_ATOMICS))
        return 1;
    for (int trip = 0; trip < 100000; trip++)
        __asm__ volatile("");
    return 0;
}
