/* Decides when a run of firmware has passed or failed. Each function that takes an ending gives false if it sets it. */
#pragma once

#include "sim/board/state.h"

/* Call it once the processor has started. Fails if a symbol of --fail-at is unknown. */
bool verdict_start(struct firmware *f, struct error *err);
void verdict_free(struct firmware *f);

/* The cycle at which --run-for is over, if the clock keeps its rate; or CYCLE_NEVER. */
uint64_t verdict_last_cycle(const struct firmware *f);
/* Call it between runs. It ends the run if that has done what --expect or --run-for asks for. */
bool verdict_check_goal(struct firmware *f, struct run_ending *ending);

/* The engine has stopped at an address, which may be a milestone. */
bool verdict_follow_stop(struct firmware *f, uint64_t address, struct run_ending *ending);
/* The firmware is at a breakpoint instruction. Some kits halt at one in _exit, which is then no fault. */
bool verdict_follow_trap(struct firmware *f, struct run_ending *ending);
/* The firmware loops or sleeps, and no interrupt can come. The run goes on only to last as long as --run-for says. */
bool verdict_follow_final_loop(struct firmware *f, struct run_ending *ending);
bool verdict_follow_spin(struct firmware *f, struct run_ending *ending);
/* Call it before each run of the engine. It finds the loops that mean failure even though interrupts still come. */
bool verdict_look_for_halt(struct firmware *f, struct run_ending *ending);

/* The cycle at which a time since the start comes, if the clock keeps its rate. CYCLE_NEVER if the time is zeros. */
uint64_t verdict_cycle_at(const struct firmware *f, struct guest_duration time);
