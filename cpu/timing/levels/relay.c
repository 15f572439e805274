/* The two counters by which the threads share the items, and the second thread's loop. */
#include "cpu/timing/levels/relay.h"

#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

#include "cpu/blocks/cached_block.h"
#include "support/base/alloc.h"
#include "support/base/thread.h"

enum {
    ITEMS_BEFORE_HELPER = 256, /* A run with fewer items ends before a thread would pay. */
    /*
     * Waking a thread costs about as much as an item does. So the helper looks out for the next item for this many
     * nanoseconds before it sleeps, and is woken only when items come closer together than that.
     */
    PATIENCE = 100000,
};

struct relay {
    void (*work)(void *context, uint64_t item);
    void *context;
    pthread_t helper;
    sem_t wake_up;
    bool has_tried_helper, has_helper;
    atomic_bool is_awake, must_end;
    atomic_bool is_out_of_memory; /* The helper has given up, and the first thread is to fail in its place. */

    /* Each counter is mostly written by another thread, and so lies on another cache line. */
    char before_added[HOST_LINE_SIZE];
    atomic_uint_fast64_t added;
    int64_t last_added_at; /* While the helper sleeps. */
    char before_progress[HOST_LINE_SIZE];
    atomic_uint_fast64_t progress; /* Twice the items that are done, plus 1 while one is under way. */
};

static int64_t nanoseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * (int64_t)1000000000 + now.tv_nsec;
}

/* Does the next item, unless there is none or the other thread is at work. */
static bool try_item(struct relay *relay)
{
    uint_fast64_t seen = atomic_load(&relay->progress);

    if (seen % 2 != 0 || seen / 2 == atomic_load(&relay->added) ||
        !atomic_compare_exchange_strong(&relay->progress, &seen, seen + 1))
        return false;
    relay->work(relay->context, seen / 2);
    atomic_store_explicit(&relay->progress, seen + 2, memory_order_release);
    return true;
}

/* A wake-up that comes too late or too early does no harm, since the first thread can do all the work by itself. */
static void help(struct relay *relay)
{
    for (int64_t idle_since = nanoseconds(); !atomic_load(&relay->must_end);) {
        if (try_item(relay)) {
            idle_since = nanoseconds();
        } else if (nanoseconds() - idle_since < PATIENCE) {
            sched_yield();
        } else {
            atomic_store(&relay->is_awake, false);
            sem_wait(&relay->wake_up);
            idle_since = nanoseconds();
        }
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

static void work_until(struct relay *relay, unsigned most_left)
{
    while (atomic_load(&relay->added) - atomic_load(&relay->progress) / 2 > most_left) {
        if (atomic_load(&relay->is_out_of_memory))
            alloc_fail();
        if (!try_item(relay))
            sched_yield();
    }
}

/* Starts or wakes the helper, if the latest item has come soon after the one before. */
static void call_helper(struct relay *relay)
{
    int64_t now = nanoseconds(), gap = now - relay->last_added_at;

    relay->last_added_at = now;
    if (gap >= PATIENCE || atomic_load(&relay->added) < ITEMS_BEFORE_HELPER ||
        (relay->has_tried_helper && !relay->has_helper))
        return;
    atomic_store(&relay->is_awake, true);
    if (relay->has_helper) {
        sem_post(&relay->wake_up);
        return;
    }
    relay->has_tried_helper = true;
    relay->has_helper = thread_start_helper(&relay->helper, run_helper, relay);
    if (!relay->has_helper)
        atomic_store(&relay->is_awake, false);
}

void relay_add(struct relay *relay, unsigned most_left)
{
    atomic_fetch_add(&relay->added, 1);
    if (most_left > 0 && !atomic_load(&relay->is_awake))
        call_helper(relay);
    work_until(relay, atomic_load(&relay->is_awake) ? most_left : 0);
}

void relay_finish(struct relay *relay)
{
    work_until(relay, 0);
}
