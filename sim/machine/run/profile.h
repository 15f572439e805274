/* Makes a profile of what a machine has counted. */
#pragma once

#include "sim/machine/run/state.h"

/* The options must have asked for a profile. Release the result with profile_free. */
struct profile *machine_profile_so_far(struct machine *machine);

/* As machine_profile_so_far, but it first frees the translated code, to need less memory. No run may follow. */
struct profile *machine_final_profile(struct machine *machine);
