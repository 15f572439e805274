/* Adds to a profile what only the board knows. */
#pragma once

#include "sim/board/state.h"

void records_describe_firmware(struct firmware *f, struct profile *profile);
