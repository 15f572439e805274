/* The rows of the A64 extensions that are left out. */
#pragma once

#include "cpu/lift/decode.h"

extern const struct decode_table a64_unimplemented_table;
