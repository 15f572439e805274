/* Random numbers for the guest and the scheduler. */
#pragma once

#include "sim/os/base/kernel.h"

/* In a repeatable run the bytes come from the seed, and otherwise from the host. */
void kernel_random(struct kernel *kernel, void *bytes, size_t size);

/* The next pseudo-random number. `state` starts as the seed, which alone decides the sequence. */
uint64_t random_next(uint64_t *state);
