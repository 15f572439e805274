/* What it takes to count only a window of a run: stopping at its edges, and changing the counts from outside. */
#pragma once

#include <limits.h>

#include "cpu/engine/engine.h"

#define EDGE_NOT_HERE UINT_MAX

/* ---- The edges ---- */

/* Code that a run is to stop before, whichever thread of whichever space comes to it first. */
struct awaited_code {
    /* How many of a block's instructions come before that code, or EDGE_NOT_HERE. It is asked before their first run.
     */
    unsigned (*find)(void *context, const struct block *block);
    void *context;
    bool stops_counting; /* Nothing is counted until then. */
};

/* Call it before any code runs. The run that reaches the code ends there, with no event. */
void engine_await_code(struct engine *engine, struct awaited_code awaited);
bool engine_is_awaiting_code(const struct engine *engine);

/* The cycles so far, with those in which no guest code ran. The timeline is on this clock. */
uint64_t engine_elapsed_cycles(const struct engine *engine);
/* Makes runs end, with no event, before the first block that starts once `cycle` have elapsed. CYCLE_NEVER undoes it.
 */
void engine_pause_at_cycle(struct engine *engine, uint64_t cycle);
/* How many cycles may still pass before that pause, or CYCLE_NEVER if there is none. */
uint64_t engine_cycles_to_pause(const struct engine *engine);

/* ---- The counts. Without a profile, these do nothing. ---- */

/* Between runs: does what Callgrind's request to start or stop does, for all spaces and for those to come. */
void engine_instrument_all(struct engine *engine, bool is_instrumented);
void engine_clear_counts(struct engine *engine);
/* Gives the counts to the options' `on_dump`, and clears them. The label may be empty. */
void engine_dump_counts(struct engine *engine, const char *label);

/* Between runs: clears the counts, and starts the timeline again with its shortest slots. */
void engine_open_window(struct engine *engine);
/* Between runs: counts the call that has just brought a thread to its function, as if that had not been cleared. */
void engine_count_entry(struct engine *engine, struct engine_thread *thread);
