/*
 * Two threads that each hash for a long time, or of which the second only spins until the first is done. It prints how
 * often the first thread found that the second had run.
 */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    ROUNDS = 6000000,
};

static volatile int last_to_run, is_done;
static volatile unsigned result;

static int hash(int self)
{
    unsigned a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7;
    int turns = 0;

    for (unsigned i = 0; i < ROUNDS; i++) {
        turns += last_to_run != self;
        last_to_run = self;
        a += g ^ i, b += a >> 3, c ^= b + i, d += c >> 5, e ^= d + a, f += e >> 7, g ^= f + b;
    }
    result = a + b + c + d + e + f + g;
    return turns;
}

static void *work(void *unused)
{
    hash(2);
    return unused;
}

static void *spin(void *unused)
{
    while (!is_done)
        last_to_run = 2;
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t other;

    pthread_create(&other, NULL, argc > 1 && strcmp(argv[1], "spin") == 0 ? spin : work, NULL);
    printf("%d\n", hash(1));
    is_done = 1;
    return pthread_join(other, NULL);
}
