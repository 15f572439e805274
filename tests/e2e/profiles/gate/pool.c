/* `bench` hands a job to a thread that is running already, and waits for it. The argument is the job's size. */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

static sem_t is_posted, is_done;
static long trips;

__attribute__((noipa)) static void job(void)
{
    for (long trip = 0; trip < trips; trip++)
        __asm__ volatile("");
}

static void *serve(void *unused)
{
    sem_wait(&is_posted);
    job();
    sem_post(&is_done);
    return unused;
}

__attribute__((noipa)) static void bench(void)
{
    sem_post(&is_posted);
    sem_wait(&is_done);
}

__attribute__((noipa)) static void alone(void)
{
    __asm__ volatile("nop");
}

int main(int count, char **words)
{
    pthread_t thread;

    trips = atol(words[count - 1]);
    sem_init(&is_posted, 0, 0);
    sem_init(&is_done, 0, 0);
    pthread_create(&thread, NULL, serve, NULL);
    alone();
    bench();
    return pthread_join(thread, NULL);
}
