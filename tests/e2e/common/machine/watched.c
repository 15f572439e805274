/* Each access of `value` is the last thing in a function of its own, so a stop that is late is in another. */
#include <signal.h>
#include <unistd.h>

#define ALONE __attribute__((noinline))

volatile int value, signals;
char buffer[256];

ALONE void write_first(void)
{
    value = 1;
}

ALONE void write_second(void)
{
    value = 2;
}

ALONE int read_it(void)
{
    return value;
}

ALONE void write_far(void)
{
    buffer[200] = 1;
}

#ifdef __linux__
ALONE void on_signal(int number)
{
    signals = signals * 100 + number;
}

static void use_the_kernel(void)
{
    int ends[2];

    if (pipe(ends) != 0 || write(ends[1], "k", 1) != 1 || read(ends[0], buffer, 1) != 1)
        _exit(99);
}
#endif

int main(void)
{
#ifdef __linux__
    signal(SIGUSR1, on_signal);
    signal(40, on_signal);
#endif
    write_first();
    write_second();
    int seen = read_it();
    write_far();
#ifdef __linux__
    use_the_kernel();
#endif
    return seen - 2 + signals;
}
