/*
 * --only may name a function that has been inlined. The run then counts all the instructions of the functions that it
 * is inlined in, which are its *containers*, and the calls that the inlined code makes. This takes the containers'
 * other instructions out of the profile again.
 */
#pragma once

#include "profile/model/profile.h"

/*
 * `is_dropped` flags the rows of `pcs` to remove, and `is_container` their functions. If a container ran on several
 * stacks, what is left of it is shared out among them in proportion, which counts as a guess.
 *
 * Gives PROFILE_NONE on success. A container with folded calls cannot be trimmed: then this changes nothing, and gives
 * that container.
 */
uint32_t profile_trim_containers(struct profile *profile, const bool *is_container, const bool *is_dropped);
