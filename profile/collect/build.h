/* Turns an engine's counters into a profile. */
#pragma once

#include "cpu/engine/engine.h"
#include "loader/catalog/catalog.h"
#include "profile/model/profile.h"

/* Copies all that it needs from its arguments. Release the result with profile_free. */
struct profile *profile_build(const struct engine_counts *counts, const struct catalog *catalog,
                              const struct profile_run *run);
