/* System V shared memory. Its keys and segments belong to the run, so parallel runs cannot meet through them. */
#pragma once

#include "sim/os/base/kernel.h"

void system_v_free(struct kernel *kernel);
