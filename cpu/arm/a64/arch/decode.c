/* The A64 instruction set, as a list of decode tables. */
#include "cpu/arm/a64/lift/registers.h"

static const struct decode_table *const tables[] = {
    &a64_unimplemented_table, /* First, since some of its rows are cut from the system table's. */
    &a64_arithmetic_table,    &a64_logic_table,          &a64_branch_table,        &a64_load_store_table,
    &a64_atomic_table,        &a64_system_table,         &a64_fp_arithmetic_table, &a64_fp_convert_table,
    &a64_simd_vector_table,   &a64_simd_scalar_table,    &a64_simd_float_table,    &a64_simd_half_table,
    &a64_simd_move_table,     &a64_simd_structure_table, &a64_simd_crypto_table,   NULL,
};

static const struct decode_field fields[] = {
#define X(name) { #name, offsetof(struct a64_fields, name) },
    A64_FIELDS(X)
#undef X
    /* The end. */
    { NULL, 0 },
};

const struct decode_set a64_decode_set = {
    .name = "a64",
    .width = 32,
    .index_bits = 0x3f20c400,
    .tables = tables,
    .fields = fields,
    .fields_size = sizeof(struct a64_fields),
};
