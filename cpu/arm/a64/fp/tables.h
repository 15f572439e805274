/*
 * The decode tables of A64's scalar floating point, one for each file. cpu/arm/a64/arch/decode.c gives the order in
 * which they are tried.
 */
#pragma once

#include "cpu/lift/decode.h"

extern const struct decode_table a64_fp_arithmetic_table;
extern const struct decode_table a64_fp_convert_table;
