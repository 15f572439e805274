/*
 * The decode tables of the Branch Facility, one for each file. cpu/ppc/arch/decode.c gives the order in which they are
 * tried.
 */
#pragma once

#include "cpu/lift/decode.h"

extern const struct decode_table ppc_branch_table;
extern const struct decode_table ppc_condition_table;
