/* The sum of several profiles, of one program or of many. It is not split by thread. */
#pragma once

#include "profile/model/profile.h"
#include "support/base/error.h"

/* Whether the cycles of two profiles mean the same. The error says how they differ, but does not name them. */
bool profiles_can_merge(const struct profile *a, const struct profile *b, struct error *err);

/* Adds up profiles that count the same events. The first one's executable comes first in the result too. */
struct profile *profiles_merge(struct profile *const *profiles, size_t count);
/* Adds up any profiles that can be merged, and frees them. The sum has the events that they all count. */
struct profile *profiles_merge_and_free(struct profile *const *profiles, size_t count);
