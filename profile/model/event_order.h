/* Profiles of different releases or timing levels count different events. This brings their columns into line. */
#pragma once

#include "profile/model/profile.h"

/* The event's column, or PROFILE_NONE. */
uint32_t profile_find_event(const struct profile *profile, const char *name);

/* Leaves only these events, in this order. The profile must count them all. */
void profile_keep_events(struct profile *profile, const text_list *names);

/* Reorders each profile's events so that those which both count come first, in the order that `new` has them. */
void profiles_align_events(struct profile *old, struct profile *new);
