/* Where a program's stack, code and mappings go. */
#pragma once

#include "sim/os/memory/space.h"
#include "sim/posix/exec/plan.h"

/* Null if the user has asked for a size of address space that the program's ABI does not have. */
const struct address_plan *addresses_plan(const struct kernel *kernel, const struct exec_request *request,
                                          struct error *err);
