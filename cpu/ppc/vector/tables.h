/*
 * The decode tables of the Vector Facility, one for each file. cpu/ppc/arch/decode.c gives the order in which they are
 * tried.
 */
#pragma once

#include "cpu/lift/decode.h"

extern const struct decode_table ppc_vector_arithmetic_table;
extern const struct decode_table ppc_vector_bcd_table;
extern const struct decode_table ppc_vector_compare_table;
extern const struct decode_table ppc_vector_crypto_table;
extern const struct decode_table ppc_vector_float_table;
extern const struct decode_table ppc_vector_load_store_table;
extern const struct decode_table ppc_vector_logical_table;
extern const struct decode_table ppc_vector_multiply_table;
extern const struct decode_table ppc_vector_pack_table;
extern const struct decode_table ppc_vector_permute_table;
extern const struct decode_table ppc_vector_quadword_table;
extern const struct decode_table ppc_vector_shift_table;
extern const struct decode_table ppc_vector_transfer_table;
