/* Stands in for the back end on a host that has none. The engine then interprets all code, with the same results. */
#include "cpu/jit/backend.h"

const struct backend *backend_for_host(struct error *err)
{
    error_set(err, "the JIT generates no code for this kind of processor");
    return NULL;
}
