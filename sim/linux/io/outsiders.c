#include "sim/linux/io/outsiders.h"

#include <poll.h>

#include "sim/linux/clock.h"
#include "sim/linux/sched/outside.h"
#include "sim/stop_request.h"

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

bool outsiders_await(struct kernel *kernel, int host_fd, short event, bool would_block)
{
    uint64_t patience = kernel_still_repeats(kernel) ? MAX(PATIENCE, would_block ? time_to_spare(kernel) : 0) : 0;
    struct timespec timeout = timespec_from_nanoseconds(patience);
    int count = ppoll(&(struct pollfd){ .fd = host_fd, .events = event }, 1, &timeout, NULL);

    if (count <= 0 && patience > 0 && !stop_request_signal()) {
        kernel_note_outside_input(kernel, "the timing of a pipe to or from a host program");
        clock_idle(kernel, count == 0 ? patience : 0);
    }
    return count > 0;
}

bool outsiders_pause(void)
{
    return nanosleep(&(struct timespec){ .tv_nsec = OUTSIDE_LOOK_INTERVAL }, NULL) == 0 && !stop_request_signal();
}
