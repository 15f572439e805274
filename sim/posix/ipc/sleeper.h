/*
 * A wait that is served in turn. Whoever changes a semaphore or sends a message carries out the sleeper's request then
 * and there, as Linux does. So no third thread can get in before the sleeper runs, and a value that lasts only a moment
 * is not missed.
 */
#pragma once

#include "sim/posix/base/state.h"

static inline struct ipc_sleeper *sleeper_of(const struct thread *thread)
{
    return &posix_thread(thread)->sleeper;
}

static inline struct thread *sleeper_at(struct list_link *link)
{
    return &CONTAINER_OF(link, struct posix_thread, sleeper.link)->thread;
}

/* Queues the thread, with an allocated parcel or null. The caller goes on with sleeper_wait. */
void sleeper_join(struct thread *thread, struct list *sleepers, void *parcel);

/*
 * Gives the result once the thread has been served, or -ETIMEDOUT at the deadline, and until then parks it. Unless it
 * gives -EPARKED, call sleeper_leave when done with the parcel.
 */
int sleeper_wait(struct thread *thread, uint64_t deadline, enum wait_kind kind);

void sleeper_serve(struct thread *thread, int result);
void sleepers_serve_all(struct list *sleepers, int result);

/* Takes the thread out of any queue, and frees its parcel. */
void sleeper_leave(struct thread *thread);
