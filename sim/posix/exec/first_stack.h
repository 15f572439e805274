/* What a program finds on its stack when it starts: arguments, environment and the auxiliary vector. */
#pragma once

#include "sim/posix/exec/load.h"

enum {
    FIRST_STACK_MAX_ARGUMENT_BYTES = 2 << 20, /* As in Linux, pointers included. */
};

/* Where the program has been loaded, at run-time addresses. */
struct loaded_program {
    uint64_t entry; /* As its header gives it. */
    uint64_t headers;
    unsigned header_size, header_count;
    uint64_t interpreter_base; /* 0 if it has none. */
    uint64_t vdso;             /* The same. */
};

bool first_stack_has_room(const struct guest *guest, const struct exec_request *request);
/* Fills the plan's stack, and sets its cpu's stack pointer. */
void first_stack_build(struct kernel *kernel, const struct exec_request *request, const struct loaded_program *program,
                       struct exec_plan *plan);
