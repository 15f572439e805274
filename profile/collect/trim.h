/*
 * To count a function that has been inlined, a run counts all the instructions of the functions that hold it, its
 * *hosts*, and the calls that the inlined code makes. This takes the hosts' other instructions out again.
 */
#pragma once

#include "profile/model/profile.h"

/*
 * `is_dropped` flags rows of `pcs`, and `is_host` their functions. A host that ran on several stacks has what is left
 * shared out among them in proportion, which counts as a guess. Gives PROFILE_NONE, or else a host with folded calls,
 * which cannot be trimmed.
 */
uint32_t profile_trim_hosts(struct profile *profile, const bool *is_host, const bool *is_dropped);
