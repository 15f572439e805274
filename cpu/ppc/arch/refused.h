/* The rows of the PowerPC instructions that a program cannot run. */
#pragma once

#include "cpu/lift/decode.h"

extern const struct decode_table ppc_refused_table;
