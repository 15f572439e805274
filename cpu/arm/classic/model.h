/* ARM processors with modes and banked registers, from the ARM7TDMI to the A profile. Addresses are not translated. */
#pragma once

#include "cpu/bare/processor.h"

extern const struct processor_model classic_model;
