/*
 * --only may name a function that has been inlined. The run then counts all the instructions of the functions that it
 * is inlined in, which are its *hosts*, and the calls that the inlined code makes. This takes the hosts' other
 * instructions out of the profile again.
 */
#pragma once

#include "profile/model/profile.h"

/*
 * `is_dropped` flags the rows of `pcs` to remove, and `is_host` their functions. If a host ran on several stacks, what
 * is left of it is shared out among them in proportion, which counts as a guess.
 *
 * Gives PROFILE_NONE on success. A host with folded calls cannot be trimmed: then this changes nothing, and gives that
 * host.
 */
uint32_t profile_trim_hosts(struct profile *profile, const bool *is_host, const bool *is_dropped);
