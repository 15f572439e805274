/* `parse` is called once. NEW_SITE adds a call that is inlined, and OTHER_TRIPS sets the work of unrelated code. */
#ifndef OTHER_TRIPS
#define OTHER_TRIPS 5000
#endif

#define SPIN(trips) __asm__ volatile("mov x9, %0\n1: subs x9, x9, 1\nb.ne 1b" : : "i"(trips) : "x9", "cc")

__attribute__((noipa)) static void leaf(void)
{
    SPIN(9000);
}

__attribute__((always_inline)) static inline void parse(void)
{
    leaf();
    __asm__ volatile("nop");
}

/* A call through this is never inlined. */
static void (*volatile called)(void) = parse;

int main(void)
{
    called();
    SPIN(OTHER_TRIPS);
#ifdef NEW_SITE
    parse();
#endif
    return 0;
}
