/*
 * Shares the one host thread among the threads of all processes, round robin. A time slice is measured in guest cycles
 * and its length comes from the seed, so nothing about the host can change an interleaving.
 *
 * Short slices give many interleavings, and waste little on a thread that spins. But threads that only compute would
 * keep pushing each other's data out of the caches, both the simulated ones and the host's. So slices grow while they
 * keep running out, and are short again once any thread wakes or yields. They do not grow while a thread spins. To
 * tell, a probe lets the thread run a little past its slice: one that spins changes hardly any registers meanwhile.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* A short slice lasts from 2^12 to 2^19 cycles, and is as likely to lie between any two neighbouring powers of two. */
enum {
    SHORTEST_SLICE_BITS = 12,
    SLICE_DOUBLINGS = 7,
    LONGEST_SLICE = 1 << (SHORTEST_SLICE_BITS + SLICE_DOUBLINGS),
};

/* Makes a thread ready, at the back of the queue. */
void run_queue_add(struct thread *thread);

/* Ends the current thread's slice early, so that the next thread in the queue runs. */
void run_queue_end_slice(struct kernel *kernel);

/* The thread to run now, which becomes the current one. Null if none can run. */
struct thread *run_queue_pick(struct scheduler *scheduler);
