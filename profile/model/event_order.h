/* Profiles of different releases or timing levels count different events. These bring their columns into line. */
#pragma once

#include "profile/model/profile.h"

/* The event's column, or PROFILE_NONE. */
uint32_t profile_find_event(const struct profile *profile, const char *name);

/* Leaves only these events, in this order. The profile must count them all. */
void profile_keep_events(struct profile *profile, const text_list *names);

/* Puts the events that both count first in each, in the order that `new` has them. */
void profiles_align_events(struct profile *old, struct profile *new);
