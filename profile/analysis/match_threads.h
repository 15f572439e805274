/* Finds the threads and the processes that a user has named. */
#pragma once

#include "profile/model/profile.h"
#include "support/base/error.h"

/*
 * The text is an ID, a name or a glob. Each function sets the flags in `threads` of all that match, or of all their
 * threads. If there is none, the error lists the names that there are.
 */
bool match_threads(const struct profile *profile, const char *text, bool *threads, struct error *err);
bool match_processes(const struct profile *profile, const char *text, bool *threads, struct error *err);
