/* The PROFILE operand of `report`, `annotate`, `diff` and `view`. */
#pragma once

#include "profile/analysis/gather.h"

/* Opens a file, or adds up the profiles of a directory and says how many. Release the result with profile_free. */
struct profile *open_profiles(const char *path, struct error *err);

/* Such as "3 profiles", and what was passed over. Release it with free. */
char *describe_gathered_profiles(const struct gathered_profiles *gathered);
