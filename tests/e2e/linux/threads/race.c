/*
 * All that makes a real run unrepeatable: a data race, a child on a pipe, the clock, random numbers and a timer. How
 * often `leaf` is called depends on them, and each thread and the child print their own count of that.
 */
#define _GNU_SOURCE

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SEPARATE static __attribute__((noipa))

static volatile unsigned shared;
static __thread unsigned calls;

SEPARATE void leaf(void)
{
    calls++;
}

static void call_leaf(unsigned times)
{
    while (times--)
        leaf();
}

static unsigned chance(void)
{
    struct timespec now;
    unsigned random;

    clock_gettime(CLOCK_REALTIME, &now);
    getrandom(&random, sizeof random, 0);
    return now.tv_nsec % 97 + random % 89;
}

static void tick(int number, siginfo_t *info, void *context)
{
    const unsigned char *frame = context;
    for (size_t i = 0; i < 512; i++) /* Everything that it shows of the interrupted code, the flags included. */
        shared += frame[i];
}

static void *race(void *unused)
{
    for (int i = 0; i < 4000; i++) {
        unsigned before = shared;
        call_leaf(1 + before % 3);
        shared = before + 1;
    }
    call_leaf(chance());
    printf("%d %u\n", gettid(), calls);
    return NULL;
}

int main(void)
{
    pthread_t threads[3];
    int ends[2];
    unsigned number;

    pipe(ends);
    if (fork() == 0) {
        close(ends[1]);
        while (read(ends[0], &number, sizeof number) > 0)
            call_leaf(number % 50 + chance());
        printf("%d %u\n", gettid(), calls);
        return 0;
    }

    sigaction(SIGALRM, &(struct sigaction){ .sa_sigaction = tick, .sa_flags = SA_SIGINFO | SA_RESTART }, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 45 }, { 0, 45 } }, NULL);
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, race, NULL);
    for (int i = 0; i < 20; i++) {
        number = shared;
        write(ends[1], &number, sizeof number);
        call_leaf(chance());
    }
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    close(ends[1]);
    wait(NULL);
    printf("%d %u\n", gettid(), calls);
    return 0;
}
