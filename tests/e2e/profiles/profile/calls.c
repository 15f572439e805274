/* Call counts known by construction; test_profile.py lists them. */

#define KEEP __attribute__((noipa))

static volatile unsigned sink;

KEEP static void leaf(void)
{
    sink++;
}

KEEP void middle(int times)
{
    for (int i = 0; i < times; i++)
        leaf();
    sink++;
}

/* Compilers make this call a branch, where the instruction set lets them. */
KEEP void forward(void)
{
    leaf();
}

KEEP void descend(int depth)
{
    if (depth > 0)
        descend(depth - 1);
    sink++;
}

KEEP void spin(unsigned times)
{
#pragma GCC unroll 1
    while (times-- > 0)
        sink++;
}

/* Both callers call it once, so sharing its cost out by calls would give each a half. */
KEEP void light(void)
{
    spin(1);
    sink++;
}

KEEP void heavy(void)
{
    spin(400000);
    sink++;
}

int main(void)
{
    void (*volatile pointer)(void) = forward;

    for (int i = 0; i < 7; i++)
        middle(100);
    for (int i = 0; i < 30; i++)
        pointer();
    descend(50);
    light();
    heavy();
    return 0;
}
