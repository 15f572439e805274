/* Queues, parks and wakes sleepers. */
#include "sim/posix/ipc/sleeper.h"

#include "sim/os/sched/wait.h"

void sleeper_join(struct thread *thread, struct list *sleepers, void *parcel)
{
    sleeper_of(thread)->parcel = parcel;
    list_append(sleepers, &sleeper_of(thread)->link);
}

int sleeper_wait(struct thread *thread, uint64_t deadline, enum wait_kind kind)
{
    if (!sleeper_of(thread)->link.list)
        return sleeper_of(thread)->result;
    return wait_is_over(thread, deadline) ? -ETIMEDOUT : wait_park(thread, deadline, kind);
}

void sleeper_serve(struct thread *thread, int result)
{
    list_remove(&sleeper_of(thread)->link);
    sleeper_of(thread)->result = result;
    wait_wake(thread);
}

void sleepers_serve_all(struct list *sleepers, int result)
{
    while (sleepers->first)
        sleeper_serve(sleeper_at(sleepers->first), result);
}

void sleeper_leave(struct thread *thread)
{
    list_remove(&sleeper_of(thread)->link);
    free(sleeper_of(thread)->parcel);
    sleeper_of(thread)->parcel = NULL;
}
