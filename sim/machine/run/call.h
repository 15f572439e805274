/* Calls a function of the guest's from outside, as a debugger does. */
#pragma once

#include "sim/machine/run/convention.h"
#include "sim/machine/run/state.h"

struct call_result {
    struct return_value value;
    struct cost cost;
};

/*
 * `function` is as machine_find_symbol gives it, and `count` is at most CONVENTION_MAX_ARGUMENTS. If the function does
 * not return, the machine's `ending` says why.
 */
bool machine_call(struct machine *machine, uint64_t function, const struct call_argument *arguments, size_t count,
                  struct call_result *result, struct error *err);
