/* Saves the profile of `sim run` or `sim exec`. */
#pragma once

#include "sim/cli/options/run_options.h"
#include "sim/machine/run/machine.h"

/* Call it before the run. It fails if saving a profile in the directory would replace a file that the run reads. */
bool check_profile_spares_inputs(const struct machine_options *options, const char *directory, struct error *err);

/* Saves a profile that is dumped during the run. It is the machine's `on_part`, and takes the run's settings. */
void save_profile_part(void *context, const struct profile *part, const char *label);

/* Writes sim.profile, gmon.out and gmon.syms, and prints the summary unless the run is quiet. */
bool save_final_profile(struct machine *machine, const struct run_settings *settings, struct error *err);
