/*
 * The decode tables of the Floating-Point Facility, one for each file. cpu/ppc/arch/decode.c gives the order in which
 * they are tried.
 */
#pragma once

#include "cpu/lift/decode.h"

extern const struct decode_table ppc_float_table;
extern const struct decode_table ppc_fpscr_move_table;
