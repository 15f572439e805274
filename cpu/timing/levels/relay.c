/* The two counters by which the threads share the items, and the second thread's loop. */
#include "cpu/timing/levels/relay.h"

#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

#include "support/base/alloc.h"
#include "support/base/thread.h"

enum {
    ITEMS_BEFORE_HELPER = 32, /* A run with fewer items ends before a thread would pay. */
    WAKEFULNESS = 3, /* From the start of an item, the helper stays awake for this many times as long as that took. */
};

struct relay {
    void (*work)(void *context, uint64_t item);
    void *context;
    atomic_uint_fast64_t added;
    atomic_uint_fast64_t progress; /* Twice the items that are done, plus 1 while one is under way. */

    pthread_t helper;
    sem_t wake_up;
    bool has_helper;
    atomic_bool must_end;
    atomic_bool is_out_of_memory; /* The helper has given up, and the first thread is to fail in its place. */
};

/* Does the next item, unless there is none or the other thread is at work. */
static bool try_item(struct relay *relay)
{
    uint_fast64_t seen = atomic_load(&relay->progress);

    if (seen % 2 != 0 || seen / 2 == atomic_load(&relay->added) ||
        !atomic_compare_exchange_strong(&relay->progress, &seen, seen + 1))
        return false;
    relay->work(relay->context, seen / 2);
    atomic_store(&relay->progress, seen + 2);
    return true;
}

static int64_t nanoseconds(void)
{
    const int64_t per_second = 1000000000;
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * per_second + now.tv_nsec;
}

/* Waking the helper costs the first thread several microseconds, so while items come fast the helper stays awake. */
static void help(struct relay *relay)
{
    for (int64_t awake_until = 0; !atomic_load(&relay->must_end);) {
        int64_t start = nanoseconds();

        if (try_item(relay))
            awake_until = start + WAKEFULNESS * (nanoseconds() - start);
        else if (start < awake_until)
            sched_yield();
        else
            sem_wait(&relay->wake_up);
    }
}

static void *run_helper(void *context)
{
    struct relay *relay = context;
    struct alloc_scope scope;

    if (setjmp(*alloc_scope_begin(&scope)) == 0)
        help(relay);
    else
        atomic_store(&relay->is_out_of_memory, true);
    alloc_scope_end(&scope);
    return NULL;
}

struct relay *relay_create(void (*work)(void *context, uint64_t item), void *context)
{
    struct relay *relay = NEW(struct relay);

    relay->work = work;
    relay->context = context;
    sem_init(&relay->wake_up, 0, 0);
    return relay;
}

void relay_destroy(struct relay *relay)
{
    if (!relay)
        return;
    if (relay->has_helper) {
        atomic_store(&relay->must_end, true);
        sem_post(&relay->wake_up);
        pthread_join(relay->helper, NULL);
    }
    sem_destroy(&relay->wake_up);
    free(relay);
}

/* An item takes only microseconds, so it is not worth sleeping while the helper ends one. */
static void work_until(struct relay *relay, unsigned most_left)
{
    while (atomic_load(&relay->added) - atomic_load(&relay->progress) / 2 > most_left) {
        if (atomic_load(&relay->is_out_of_memory))
            alloc_fail();
        if (!try_item(relay))
            sched_yield();
    }
}

void relay_add(struct relay *relay, unsigned most_left)
{
    if (atomic_fetch_add(&relay->added, 1) == ITEMS_BEFORE_HELPER)
        relay->has_helper = thread_start_helper(&relay->helper, run_helper, relay);
    if (relay->has_helper)
        sem_post(&relay->wake_up);
    work_until(relay, relay->has_helper ? most_left : 0);
}

void relay_finish(struct relay *relay)
{
    work_until(relay, 0);
}
