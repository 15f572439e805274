/* Linux's numbers for clocks. */
#pragma once

#include "sim/os/time/clock.h"

/* -EINVAL if there is no such clock. */
int clock_identify(struct thread *thread, clockid_t number, struct clock *clock);

/* Identifies a clock and reads it. */
int clock_read(struct thread *thread, clockid_t number, uint64_t *nanoseconds);
