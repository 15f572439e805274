/* Tells the decoder where each field that an A64 pattern may name lies in struct a64_fields. */
#include "cpu/arm/a64/lift/fields.h"

/* clang-format off */
const struct decode_field a64_field_names[] = {
#define X(name) { #name, offsetof(struct a64_fields, name) },
    A64_FIELDS(X)
#undef X
    { NULL, 0 },
};
/* clang-format on */
