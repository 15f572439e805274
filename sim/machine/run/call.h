/* Calls a function of the guest's from outside, as a debugger does. */
#pragma once

#include "sim/machine/run/state.h"
#include "sim/machine/sim.h"

/* `function` is as machine_find_symbol gives it. If the function does not return, `ending` says why. */
bool machine_call(struct machine *machine, uint64_t function, const struct sim_argument *arguments, size_t count,
                  struct sim_result *result, struct error *err);
