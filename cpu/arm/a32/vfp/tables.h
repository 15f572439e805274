/* The decode tables of VFP. Each serves A32 and Thumb, whose encoding is the A32 one with the condition "always". */
#pragma once

#include "cpu/lift/decode.h"

extern const struct decode_table a32_vfp_table;      /* Single and double precision. */
extern const struct decode_table a32_vfp_half_table; /* Arithmetic in half precision. */
