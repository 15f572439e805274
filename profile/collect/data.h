/* Gives a new profile its table of data. */
#pragma once

#include "cpu/engine/engine.h"
#include "loader/data/data_catalog.h"
#include "profile/model/profile.h"

/* The profile was built from these counts and this catalog of objects. For firmware, it must have its `stacks`. */
void profile_add_data(struct profile *profile, const struct engine_counts *counts, const struct data_catalog *data,
                      const struct catalog *catalog);
