/* Built several times, with another WORK each time. The libraries differ in nothing but that name. */

int entry(int n);

__attribute__((noipa)) static int WORK(int n)
{
    return n + 1;
}

int entry(int n)
{
    return 2 * WORK(n);
}
