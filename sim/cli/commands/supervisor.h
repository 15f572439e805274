/* Looks after a run from outside the machine: the time limit, signals that end it, GDB, and the line of progress. */
#pragma once

#include "sim/cli/options/run_options.h"
#include "sim/gdb/stub.h"
#include "sim/machine/library/handle.h"

/* Set `wanted`, and zero the rest. It must not move afterwards. */
struct supervisor {
    struct supervision wanted;
    struct gdb_stub *debugger; /* Or null. */
    struct progress progress;
};

/* Before the program is loaded: hooks the supervisor into the machine's options. */
bool supervisor_prepare(struct supervisor *supervisor, struct machine_options *options, struct error *err);

/* Runs the program to its end, which the machine's `ending` then describes. It fails if memory runs out. */
bool supervisor_run(struct supervisor *supervisor, struct sim *sim);

/* Call it after the machine has been destroyed. */
void supervisor_free(struct supervisor *supervisor);
