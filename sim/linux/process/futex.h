/* Futexes: threads that wait at a word of guest memory. */
#pragma once

#include "sim/linux/abi/state.h"

enum {
    FUTEX_SIZE = 4,
};

/* Works out the futex at an address. `is_private` promises that no other process uses the word. */
int futex_find(const struct thread *thread, uint64_t address, bool is_private, struct futex *futex);
int futex_read(const struct thread *thread, const struct futex *futex, uint32_t *value);
int futex_write(struct thread *thread, const struct futex *futex, uint32_t value);
/* Gives -EAGAIN if the word has another value. */
int futex_expect(const struct thread *thread, const struct futex *futex, uint32_t expected);

/* The list that has the futex's waiters, among those of other futexes with the same hash. */
struct list *futex_bucket(const struct thread *thread, const struct futex *futex);
/* The first waiter at the futex from `link` on, or null. */
struct futex_waiter *futex_next_waiter(struct list_link *link, const struct futex *futex);
void futex_wake_waiter(struct futex_waiter *waiter);
/* Wakes up to `limit` waiters that match the bitset, oldest first, and returns how many. A limit below 1 means 1. */
int futex_wake(const struct thread *thread, const struct futex *futex, int limit, uint32_t bitset);
/* Wakes up to `to_wake` waiters, and moves up to `to_move` more to another futex. Returns how many in all. */
int futex_requeue(const struct thread *thread, const struct futex *from, const struct futex *to, int to_wake,
                  int to_move);

/*
 * ---- Locks with priority inheritance ----
 *
 * The word of such a lock holds its owner's ID. All threads have one priority here, so all that is left to do is to
 * hand the lock to the next waiter.
 */

/* Gives -EAGAIN if another thread has the lock. */
int futex_try_lock(struct thread *thread, const struct futex *lock);
/* Queues the thread for the lock. The caller parks it. */
void futex_await_lock(struct thread *thread, const struct futex *lock);
int futex_unlock(struct thread *thread, const struct futex *lock);

/* ---- The end of a thread ---- */

/* Takes the thread off any futex that it waits at, without waking it. */
void futex_stop_waiting(struct thread *thread);

/* For a thread that ends or leaves its program: gives up its locks, and clears its ID where it asked for that. */
void futex_release_all(struct thread *thread);

static inline bool futex_is_same(const struct futex *a, const struct futex *b)
{
    return a->key.offset == b->key.offset && a->key.inode == b->key.inode && a->key.device == b->key.device;
}
