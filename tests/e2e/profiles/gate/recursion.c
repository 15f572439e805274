/* `parse` is inlined in `walk`, and calls it again. */
static void walk(int depth);

__attribute__((always_inline)) static inline void parse(int depth)
{
    for (int trip = 0; trip < TRIPS; trip++)
        __asm__ volatile("");
    if (depth > 0)
        walk(depth - 1);
    __asm__ volatile("nop");
}

__attribute__((noipa)) static void walk(int depth)
{
    for (int trip = 0; trip < 1000; trip++)
        __asm__ volatile("");
    parse(depth);
}

int main(void)
{
    walk(3);
    return 0;
}
