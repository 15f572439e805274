/* What poll and select do with descriptors. Each file that is examined is also watched, in case the call parks. */
#pragma once

#include "sim/os/base/kernel.h"

enum {
    SELECT_SET_COUNT = 3, /* For reading, writing and exceptions. */
};

/* One word of each of select's three sets. */
struct select_words {
    uint64_t of[SELECT_SET_COUNT];
};

/* The `revents` for one entry of poll. */
unsigned poll_descriptor(struct thread *thread, int number, unsigned wanted);

/* As select, for `width` descriptors from `first` on: leaves only the bits of the ready ones, and counts them. */
int select_in_words(struct thread *thread, struct select_words *words, int64_t first, unsigned width);

/* Ends an attempt at poll or select. `count` is how many are ready, or an error. It parks while that is 0. */
int64_t poll_conclude(struct thread *thread, int64_t count, uint64_t deadline);
