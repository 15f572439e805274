/* What a program finds on its stack when it starts: arguments, environment and the auxiliary vector. */
#pragma once

#include "sim/posix/exec/plan.h"

enum {
    FIRST_STACK_MAX_ARGUMENT_BYTES = 2 << 20, /* ARG_MAX: for arguments and environment, with their pointers. */
    FIRST_STACK_ALIGNMENT = 16,
};

/* Where the program has been loaded, at run-time addresses. */
struct loaded_program {
    uint64_t entry; /* As its header gives it. */
    uint64_t headers;
    unsigned header_size, header_count;
    uint64_t interpreter_base; /* 0 if it has none. */
};

/* The stack holds, downwards: strings and other data, then `words` (argc, argv, envp, the auxiliary vector). */
struct first_stack {
    struct kernel *kernel;
    struct exec_plan *plan;
    uint64_t top;  /* The lowest address that is in use so far. */
    uint64_t path; /* The address of the program's name, as its caller gave it. */
    ARRAY(uint64_t) words;
};

bool first_stack_has_room(const struct guest *guest, const struct exec_request *request);

/* Fills the plan's stack and its start record, and sets its cpu's stack pointer. */
void first_stack_build(struct kernel *kernel, const struct exec_request *request, const struct loaded_program *program,
                       struct exec_plan *plan);

/* ---- For the system's add_auxiliary_vector ---- */
void first_stack_add_auxiliary(struct first_stack *stack, uint64_t type, uint64_t value);

/* Gives the address of the copy. */
uint64_t first_stack_push_bytes(struct first_stack *stack, const void *bytes, size_t size);

/* Gives the address of the copy. */
uint64_t first_stack_push_string(struct first_stack *stack, const char *text);
