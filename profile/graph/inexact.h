/* Marks the figures that lost stacks have made inexact. */
#pragma once

#include "profile/model/profile.h"

/* Marks an arc and its callee, because some of the calls along it may be missing. */
void profile_mark_arc(struct profile *profile, uint32_t arc);

/* Marks the flagged functions and all that can lead to them, with the arcs into those. */
void profile_mark_callers(struct profile *profile, const bool *functions, enum precision precision);

/* For each node, whether it hangs from [truncated]; or null if none does. Release the result with free. */
bool *profile_find_truncated(const struct profile *profile);

/*
 * Marks the inclusive costs that may lack truncated contexts. Only profiles from sim's first release have those: once
 * its tree was full, it hung new stacks from a root [truncated], without their callers.
 */
void profile_mark_truncated(struct profile *profile);
