/* Runs a machine, to its end or to a place from which it can go on. */
#pragma once

#include "sim/machine/run/state.h"

#define NO_LIMIT UINT64_MAX

/* Where a run is to stop, unless the program ends first. Each member is NO_LIMIT if it does not apply. */
struct run_limits {
    uint64_t address;              /* In the process that was started. */
    uint64_t instructions, cycles; /* Counted from the run's start. */
};

#define RUN_TO_END ((struct run_limits){ NO_LIMIT, NO_LIMIT, NO_LIMIT })

/*
 * Leaves the reason for stopping in the machine's `ending`. It is ENDING_STOP_SYMBOL at the address or where an open
 * call returns, ENDING_DUMP at a count, and ENDING_INTERRUPTED if `must_pause` was set.
 */
void machine_run(struct machine *machine, struct run_limits limits);

/* Ends any sleep of firmware, which the architectures allow at any time. */
void machine_wake(struct machine *machine);

/* Whether the latest run has left the machine able to go on. */
bool machine_can_go_on(const struct machine *machine);

/* The thread that ran last, or else the first, of the process that was started. It fails once that has ended. */
bool machine_current_thread(const struct machine *machine, struct platform_thread *thread, struct error *err);

/* The cycles so far, with those that firmware has slept. */
uint64_t machine_cycles(const struct machine *machine);

/* Null, or after a signal, a deadlock or a final loop, lines that say what the program did, with backtraces. */
const char *machine_postmortem(const struct machine *machine);
