/* Things to do at a time on clock_uptime. Those that fall on the same nanosecond keep the order of their starting. */
#pragma once

#include "sim/os/base/kernel.h"

/* Replaces any earlier setting. With TIME_NEVER it only stops the timer. */
void timer_start(struct kernel *kernel, struct timer *timer, uint64_t deadline, timer_action *action);
void timer_stop(struct kernel *kernel, struct timer *timer);

/* The nanoseconds until the earliest timer fires, or TIME_NEVER if none is running. */
uint64_t timers_time_to_next(const struct kernel *kernel);
void timers_fire_due(struct kernel *kernel);
