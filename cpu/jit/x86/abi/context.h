/* The data and the routines that all of one JIT's compiled code shares. They are made anew after each flush. */
#pragma once

#include "cpu/blocks/stats.h"
#include "cpu/jit/code/recovery.h"
#include "cpu/timing/levels/standard.h"

/* The variables of compiled code. They lie in code memory's data, where RIP-relative operands reach them. */
struct jit_context {
    struct packed_cost budget_margin; /* See cpu/jit/code/run.h. */
    const void *entry;                /* Where the run starts. */
    void *host_stack;                 /* The C stack's pointer, while RSP is on the shadow stack. */
    uint32_t mxcsr;                   /* The guest's MXCSR, while C runs. */
    uint32_t host_mxcsr;              /* The caller's MXCSR, while compiled code runs. */
    struct cpu *cpu;
    struct stats *stats; /* It may be null. */

    /*
     * The limits that floating-point results are compared with, for singles and then for doubles. They are NaNs when
     * every operation must take its slow path.
     */
    alignas(16) struct ir_value zero[2];
    struct ir_value least_normal[2];

    /*
     * For NEON and AltiVec: a sum is left to C if a term is at most `small_term`, and a product if a factor is at most
     * `small_factor`. Each lane holds a single's encoding, doubled to drop the sign.
     */
    struct ir_value small_term, small_factor;

    struct host_values values;
};

/* The addresses of the context and of the shared routines. */
struct runtime {
    struct jit_context *context;

    /* The ways between C and compiled code, which cpu/jit/x86/runtime/gateway.c emits. */
    void (*enter)(void);
    const uint8_t *leave;                   /* Jump here to stop at the site in RAX. */
    const uint8_t *leave_with_base_pinning; /* A quicker `leave`, for a site that has the base pinning. */
    const uint8_t *no_code;                 /* Jump here to stop at a SITE_NO_CODE, for the block in REGISTER_TARGET. */
    const uint8_t *slow_op;                 /* Call this to have C carry out the SITE_SLOW_OP in RAX. */

    /* The searches of the call tree, which cpu/jit/x86/control/call_tree.c emits and calls. */
    const uint8_t *find_child; /* Goes along a bucket from the node in RDX, to the arc numbered EAX. */
    /* Charges the top frame's node up to the budget in XMM1, and runs on into `find_child`. */
    const uint8_t *charge_and_find_child;

    /* The routines of cpu/jit/x86/timing/model_calls.c. An index is whether they save all vector registers. */
    const uint8_t *log_branch, *finish_fetch[2], *finish_access[2];
    const uint8_t *link_device[2], *fill_entry;
};
