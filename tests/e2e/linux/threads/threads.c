/* Threads and futexes, as the manual pages describe them. */
#include "reference.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    WORKERS = 4,
    STEPS = 3000,
};

static pthread_t start(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, function, argument) == 0);
    return thread;
}

static long join(pthread_t thread)
{
    void *result;
    CHECK(pthread_join(thread, &result) == 0);
    return (long)result;
}

static long futex(int *word, int command, int value, long count, int *other, int third)
{
    return syscall(SYS_futex, word, command, value, count, other, third);
}

static struct timespec soon(void)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    long nanoseconds = time.tv_nsec + 1000000;
    return (struct timespec){ time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000 };
}

static pthread_mutex_t mutex;
static pthread_barrier_t barrier;
static long guarded;
static atomic_long atomic;
static __thread long own = 5;

static void make_mutex(int protocol, int robustness)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setprotocol(&attributes, protocol);
    pthread_mutexattr_setrobust(&attributes, robustness);
    CHECK(pthread_mutex_init(&mutex, &attributes) == 0);
}

static void *add(void *step)
{
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < STEPS; i++) {
        pthread_mutex_lock(&mutex);
        long before = guarded;
        if (i % 500 == 0)
            sched_yield();
        guarded = before + 1;
        pthread_mutex_unlock(&mutex);
        atomic++;
        own += (long)step;
    }
    return (void *)own;
}

static void locks_exclude(int protocol)
{
    pthread_t workers[WORKERS];

    make_mutex(protocol, PTHREAD_MUTEX_STALLED);
    pthread_barrier_init(&barrier, NULL, WORKERS);
    guarded = atomic = 0;
    for (long i = 0; i < WORKERS; i++)
        workers[i] = start(add, (void *)i);
    for (long i = 0; i < WORKERS; i++)
        CHECK(join(workers[i]) == 5 + i * STEPS);
    CHECK(guarded == WORKERS * STEPS && atomic == WORKERS * STEPS && own == 5);
}

static void *answer(void *unused)
{
    for (int turn = 1; turn < 6; turn += 2) {
        while (atomic != turn)
            continue;
        atomic++;
    }
    return NULL;
}

static void spinning_threads_are_preempted(void)
{
    atomic = 0;
    pthread_t other = start(answer, NULL);
    for (int turn = 0; turn < 6; turn += 2) {
        while (atomic != turn)
            continue;
        atomic++;
    }
    join(other);
}

static void *time_out_on_mutex(void *unused)
{
    struct timespec limit = soon();
    CHECK(pthread_mutex_trylock(&mutex) == EBUSY);
    return (void *)(long)pthread_mutex_timedlock(&mutex, &limit);
}

static void waits_time_out(int protocol)
{
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    struct timespec limit = soon(), now;

    make_mutex(protocol, PTHREAD_MUTEX_STALLED);
    pthread_mutex_lock(&mutex);
    CHECK(pthread_cond_timedwait(&condition, &mutex, &limit) == ETIMEDOUT);
    clock_gettime(CLOCK_REALTIME, &now);
    CHECK(now.tv_sec > limit.tv_sec || (now.tv_sec == limit.tv_sec && now.tv_nsec >= limit.tv_nsec));
    CHECK(join(start(time_out_on_mutex, NULL)) == ETIMEDOUT);
    CHECK(pthread_mutex_unlock(&mutex) == 0);
}

static int first, second;

static void *wait_with_bitset(void *bitset)
{
    return (void *)futex(&first, FUTEX_WAIT_BITSET_PRIVATE, 0, 0, NULL, (long)bitset);
}

static void waiters_are_moved_and_picked(void)
{
    pthread_t waiters[3];

    CHECK_FAILS(futex(&first, FUTEX_WAIT, 1, 0, NULL, 0), EAGAIN);
    CHECK_FAILS(futex((int *)((char *)&first + 1), FUTEX_WAKE, 1, 0, NULL, 0), EINVAL);
    CHECK_FAILS(futex(&first, FUTEX_CMP_REQUEUE_PRIVATE, 0, 1, &second, 1), EAGAIN);
    for (long i = 0; i < 3; i++)
        waiters[i] = start(wait_with_bitset, (void *)(1L << i));
    for (int moved = 0; moved < 3; sched_yield())
        moved += futex(&first, FUTEX_CMP_REQUEUE_PRIVATE, 0, INT_MAX, &second, 0);

    CHECK(futex(&first, FUTEX_WAKE_PRIVATE, INT_MAX, 0, NULL, 0) == 0);
    CHECK(futex(&second, FUTEX_WAKE_BITSET_PRIVATE, INT_MAX, 0, NULL, 2) == 1 && join(waiters[1]) == 0);
    CHECK(futex(&first, FUTEX_WAKE_OP_PRIVATE, 1, 2, &second, FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_GT, 0)) == 0);
    CHECK(futex(&first, FUTEX_WAKE_OP_PRIVATE, 1, 2, &second, FUTEX_OP(FUTEX_OP_ADD, -1, FUTEX_OP_CMP_EQ, 0)) == 2);
    CHECK(second == -1 && join(waiters[0]) == 0 && join(waiters[2]) == 0);
}

static sem_t ready;
static volatile pid_t handled_by;

static void note_thread(int number)
{
    handled_by = gettid();
}

static void *take_signal(void *unused)
{
    sigset_t nothing;
    sigemptyset(&nothing);
    sigsuspend(&nothing);
    return (void *)(long)gettid();
}

static void a_signal_finds_a_thread_that_takes_it(void)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    signal(SIGUSR1, note_thread);
    for (int is_direct = 0; is_direct < 2; is_direct++) {
        pthread_t thread = start(take_signal, NULL);
        usleep(1000);
        CHECK((is_direct ? pthread_kill(thread, SIGUSR1) : kill(getpid(), SIGUSR1)) == 0);
        CHECK(join(thread) == handled_by && handled_by != getpid());
    }
}

static void clean_up(int *unused)
{
    guarded = -1;
}

static void *wait_for_ever(void *unused)
{
    int guard __attribute__((cleanup(clean_up)));
    sem_post(&ready);
    for (;;)
        pause();
}

static void cancelling_unwinds(void)
{
    pthread_t thread = start(wait_for_ever, NULL);
    sem_wait(&ready);
    usleep(1000);
    CHECK(pthread_cancel(thread) == 0 && join(thread) == (long)PTHREAD_CANCELED && guarded == -1);
}

static void *die_holding_mutex(void *unused)
{
    pthread_mutex_lock(&mutex);
    sem_post(&ready);
    usleep(1000);
    return NULL;
}

static void a_dead_owner_is_reported(int protocol)
{
    make_mutex(protocol, PTHREAD_MUTEX_ROBUST);
    for (int waits_for_it = 0; waits_for_it < 2; waits_for_it++) {
        pthread_t owner = start(die_holding_mutex, NULL);
        sem_wait(&ready);
        if (!waits_for_it)
            join(owner);
        CHECK(pthread_mutex_lock(&mutex) == EOWNERDEAD);
        CHECK(pthread_mutex_consistent(&mutex) == 0 && pthread_mutex_unlock(&mutex) == 0);
    }
}

static void *wait_then_lock(void *unused)
{
    CHECK(futex(&first, FUTEX_WAIT_REQUEUE_PI_PRIVATE, 0, 0, &second, 0) == 0);
    CHECK((second & FUTEX_TID_MASK) == gettid());
    return (void *)futex(&second, FUTEX_UNLOCK_PI_PRIVATE, 0, 0, NULL, 0);
}

static void waiters_are_moved_to_a_lock(void)
{
    pthread_t waiters[] = { start(wait_then_lock, NULL), start(wait_then_lock, NULL) };

    second = 0;
    CHECK(futex(&second, FUTEX_LOCK_PI_PRIVATE, 0, 0, NULL, 0) == 0 && second == gettid());
    CHECK_FAILS(futex(&second, FUTEX_LOCK_PI_PRIVATE, 0, 0, NULL, 0), EDEADLK);
    for (int moved = 0; moved < 2; sched_yield())
        moved += futex(&first, FUTEX_CMP_REQUEUE_PI_PRIVATE, 1, INT_MAX, &second, 0);
    CHECK(futex(&second, FUTEX_UNLOCK_PI_PRIVATE, 0, 0, NULL, 0) == 0);
    CHECK(join(waiters[0]) == 0 && join(waiters[1]) == 0 && second == 0);
    CHECK_FAILS(futex(&second, FUTEX_UNLOCK_PI_PRIVATE, 0, 0, NULL, 0), EPERM);
}

static void affinity_is_kept(void)
{
    cpu_set_t set;

    CHECK(sched_getaffinity(0, sizeof set, &set) == 0 && CPU_COUNT(&set) == 4);
    CPU_ZERO(&set);
    CHECK_FAILS(sched_setaffinity(0, sizeof set, &set), EINVAL);
    CPU_SET(2, &set);
    CHECK(sched_setaffinity(0, sizeof set, &set) == 0 && sched_getcpu() == 2);
    CHECK(sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){ 0 }) == 0 && sched_getscheduler(0) == SCHED_BATCH);
    CHECK_FAILS(sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }), EPERM);
}

static void *outlive(void *first_thread)
{
    join((pthread_t)first_thread);
    puts("done");
    fflush(stdout);
    _exit(failures);
}

int main(void)
{
    sem_init(&ready, 0, 0);
    locks_exclude(PTHREAD_PRIO_NONE);
    spinning_threads_are_preempted();
    waits_time_out(PTHREAD_PRIO_NONE);
    waiters_are_moved_and_picked();
    a_signal_finds_a_thread_that_takes_it();
    if (!is_under_qemu) {
        cancelling_unwinds();
        locks_exclude(PTHREAD_PRIO_INHERIT);
        waits_time_out(PTHREAD_PRIO_INHERIT);
        a_dead_owner_is_reported(PTHREAD_PRIO_NONE);
        a_dead_owner_is_reported(PTHREAD_PRIO_INHERIT);
        waiters_are_moved_to_a_lock();
        affinity_is_kept();
    }
    start(wait_for_ever, NULL);
    start(outlive, (void *)pthread_self());
    pthread_exit(NULL);
}
