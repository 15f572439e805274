/* A program to look at with GDB. */
#include <pthread.h>
#include <stdlib.h>

int total;
double half = 0.5;

__attribute__((noinline)) int add(int amount, double scale)
{
    total += amount;
    return (int)(total * scale);
}

static void *work(void *amount)
{
    for (int i = 0; i < 1000; i++)
        add(*(int *)amount, half);
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    int amount = 2;

    (void)argv;
    add(20, half);
    pthread_create(&thread, NULL, work, &amount);
    pthread_join(thread, NULL);
    if (argc > 1)
        abort();
    return total % 100;
}
