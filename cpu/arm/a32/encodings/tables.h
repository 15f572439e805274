/* The decode tables of the base instructions. cpu/arm/a32/arch/decode.c gives the order in which they are tried. */
#pragma once

#include "cpu/lift/decode.h"

/* The integer instructions. A table of the DSP extension stands apart, because the M profile may lack it. */
extern const struct decode_table a32_table, a32_dsp_table, t16_table, t32_table, t32_dsp_table;

/* The A profile's system instructions. */
extern const struct decode_table a32_system_table, t16_system_table, t32_system_table;
/* The system control coprocessor. Each of its Thumb encodings is the A32 one with the condition "always". */
extern const struct decode_table a32_cp15_table;

/* The extensions that are left out: their encodings in A32, in Thumb, and in both alike. */
extern const struct decode_table a32_unimplemented_table, t32_unimplemented_table, a32_shared_unimplemented_table;
