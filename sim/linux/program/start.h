/* What Linux adds as a program starts. Each function is one of the operations of sim/posix/base/operations.h. */
#pragma once

#include "sim/os/memory/space.h"
#include "sim/posix/exec/first_stack.h"

bool start_map_system_code(const struct exec_plan *plan, struct error *err);

void start_add_auxiliary_vector(struct first_stack *stack, const struct loaded_program *program);
