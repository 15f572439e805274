/*
 * The host's limit on mappings, which sim and all its guests share. A guest's mapping takes about one of the host's,
 * and so does each gap between two. Guests are stopped short of the limit, since sim must still be able to allocate.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* Whether the host has room for so many more. If not, the user is told that the host is the cause. */
bool host_mappings_take(struct kernel *kernel, size_t count);
/* Passes on the result of a change that the guest's own limits allow. If it is ENOMEM, that is told too. */
int host_mappings_explain(struct kernel *kernel, int error);
