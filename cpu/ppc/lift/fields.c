/* Tells the decoder where each field that a PowerPC pattern may name lies in struct ppc_fields. */
#include "cpu/ppc/lift/fields.h"

/* clang-format off */
const struct decode_field ppc_field_names[] = {
#define X(name) { #name, offsetof(struct ppc_fields, name) },
    PPC_FIELDS(X)
#undef X
    { NULL, 0 },
};
/* clang-format on */
