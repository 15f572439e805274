/* The profile that the functions of sim.h share while a machine is at rest. */
#pragma once

#include "sim/machine/library/handle.h"

/* Frees the profile and its report. Call it before the machine runs on or is destroyed. */
void profiling_forget(struct sim *sim);
