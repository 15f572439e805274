/* Adds to a profile what only the board knows. */
#pragma once

#include "sim/board/state.h"

void firmware_add_to_profile(struct firmware *f, struct profile *profile);
/* The `find` of a board's struct data_map, whose context is the struct firmware. */
struct data_extent firmware_find_data(void *firmware, uint64_t address);

/* Leaves the interrupts, sleeps and resets so far out of the profile. The stacks keep their peaks. */
void firmware_clear_counts(struct firmware *f);
/* If the function that has just been entered is a handler, counts its interrupt, as if that had not been cleared. */
void firmware_count_entry(struct firmware *f);
