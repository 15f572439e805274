/* Adds to a profile what only the board knows. */
#pragma once

#include "sim/board/state.h"

void firmware_add_to_profile(struct firmware *f, struct profile *profile);
