/* Tells the decoder where each field that an A32 or Thumb pattern may name lies in struct a32_fields. */
#include "cpu/arm/a32/lift/fields.h"

/* clang-format off */
const struct decode_field a32_field_names[] = {
#define X(name) { #name, offsetof(struct a32_fields, name) },
    A32_FIELDS(X)
#undef X
    { NULL, 0 },
};
/* clang-format on */
