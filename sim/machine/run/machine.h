/* Puts a machine together: finds the program, chooses its board and core, and starts an engine and a platform. */
#pragma once

#include "sim/machine/run/state.h"

/* The options must outlive the machine. */
struct machine *machine_create(const struct machine_options *options, struct error *err);
void machine_destroy(struct machine *machine);

/* Fails if no object so far has the stop symbol. For a dynamically linked program, only the end of the run tells. */
bool machine_check_stop_symbol(const struct machine *machine, struct error *err);

/* After the run and its profile: whether each pattern has matched a function, and something was counted. */
bool machine_check_selection(struct machine *machine, struct error *err);
