/* The decode tables of NEON. */
#pragma once

#include "cpu/lift/decode.h"

extern const struct decode_table a32_neon_table, t32_neon_table;
/* The NEON instructions that lie among the coprocessor encodings, which are alike in A32 and Thumb. */
extern const struct decode_table a32_shared_neon_table;
