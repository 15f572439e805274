/* The tests count on the numbers of these lines. */
volatile int sink;

static inline __attribute__((always_inline)) void inlined(int i)
{
    sink = i; /* Line 6. */
}

__attribute__((noipa)) void often(int i)
{
    if (i % 4 == 0)
        sink = -1; /* Line 12. */
    inlined(i);
}

__attribute__((noipa)) void hostile(void) __asm__("\"a;b<c>&'\033d\"");

void hostile(void)
{
    for (int i = 0; i < 1000; i++)
        often(i);
}

int main(void)
{
    for (int i = 0; i < 3000; i++)
        often(i);
    hostile();
    return 0;
}
