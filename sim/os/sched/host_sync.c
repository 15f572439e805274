/* Blocks the whole run on one host descriptor, for a limited time. */
#include "sim/os/sched/host_sync.h"

#include <poll.h>

#include "sim/host/stop_request.h"
#include "sim/os/base/messages.h"
#include "sim/os/sched/host_listeners.h"
#include "sim/os/sched/host_wait.h"
#include "sim/os/time/timer.h"

/* How long the run stands still for a host program, when the guest has something else to do. */
#define LONGEST_SYNC (2ULL * NANOSECONDS_PER_SECOND)

/*
 * If the current thread waits, the nanoseconds until the guest has something else to do. That is 0 if another thread is
 * ready or waits for the host, and otherwise the time to the next timer.
 */
static uint64_t time_to_spare(const struct kernel *kernel)
{
    bool awaits_host = kernel->scheduler.host_waits.first || host_listeners_are_awaited(kernel);
    return kernel->scheduler.ready.first || awaits_host ? 0 : timers_time_to_next(kernel);
}

bool host_sync_is_all_that_is_left(const struct kernel *kernel)
{
    return kernel_still_repeats(kernel) && time_to_spare(kernel) == TIME_NEVER;
}

/*
 * Blocks every thread until the event comes, for at most `limit` nanoseconds, and returns whether it came. If a wait
 * ends without it, the host's timing has reached the guest, and that is recorded.
 */
static bool stand_still(struct kernel *kernel, int host_fd, short event, uint64_t limit)
{
    struct timespec timeout = timespec_from_nanoseconds(limit);
    int count = ppoll(&(struct pollfd){ .fd = host_fd, .events = event }, 1, &timeout, NULL);

    if (count <= 0 && limit > 0 && !stop_request_signal()) {
        kernel_add_outside_input(kernel, "the timing of a pipe to or from a host program");
        clock_idle(kernel, count == 0 ? limit : 0);
    }
    return count > 0;
}

bool host_sync_await(struct kernel *kernel, int host_fd, short event, bool would_block)
{
    uint64_t limit = MAX(LONGEST_SYNC, would_block ? time_to_spare(kernel) : 0);
    return stand_still(kernel, host_fd, event, kernel_still_repeats(kernel) ? limit : 0);
}

/* The limit stays above 0 even when the time is up, so that stand_still records the timeout as an outside input. */
bool host_sync_await_more(struct kernel *kernel, int host_fd, uint64_t since)
{
    uint64_t limit = LONGEST_SYNC - MIN(clock_host_uptime() - since, LONGEST_SYNC - 1);
    return stand_still(kernel, host_fd, POLLIN, kernel_still_repeats(kernel) ? limit : 0);
}

bool host_sync_pause(void)
{
    return nanosleep(&(struct timespec){ .tv_nsec = HOST_RETRY_INTERVAL }, NULL) == 0 && !stop_request_signal();
}
