#include "sim/os/sched/host_sync.h"

#include <poll.h>

#include "sim/host/stop_request.h"
#include "sim/os/sched/host_wait.h"
#include "sim/os/time/clock.h"

#define PATIENCE (2ULL * NANOSECONDS_PER_SECOND)

/* How long it is until the guest has something to do, if the current thread waits. */
static uint64_t time_to_spare(const struct kernel *kernel)
{
    return kernel->scheduler.ready.first || kernel->scheduler.host_waits.first ? 0 : timers_time_to_next(kernel);
}

bool outsiders_are_all_that_is_left(const struct kernel *kernel)
{
    return kernel_still_repeats(kernel) && time_to_spare(kernel) == TIME_NEVER;
}

static bool stand_still(struct kernel *kernel, int host_fd, short event, uint64_t patience)
{
    struct timespec timeout = timespec_from_nanoseconds(patience);
    int count = ppoll(&(struct pollfd){ .fd = host_fd, .events = event }, 1, &timeout, NULL);

    if (count <= 0 && patience > 0 && !stop_request_signal()) {
        kernel_note_outside_input(kernel, "the timing of a pipe to or from a host program");
        clock_idle(kernel, count == 0 ? patience : 0);
    }
    return count > 0;
}

bool outsiders_await(struct kernel *kernel, int host_fd, short event, bool would_block)
{
    uint64_t patience = MAX(PATIENCE, would_block ? time_to_spare(kernel) : 0);
    return stand_still(kernel, host_fd, event, kernel_still_repeats(kernel) ? patience : 0);
}

/* Even with no patience left there is a last look, so that running out of it is noted. */
bool outsiders_await_more(struct kernel *kernel, int host_fd, uint64_t since)
{
    uint64_t patience = PATIENCE - MIN(clock_host_uptime() - since, PATIENCE - 1);
    return stand_still(kernel, host_fd, POLLIN, kernel_still_repeats(kernel) ? patience : 0);
}

bool outsiders_pause(void)
{
    return nanosleep(&(struct timespec){ .tv_nsec = OUTSIDE_LOOK_INTERVAL }, NULL) == 0 && !stop_request_signal();
}
