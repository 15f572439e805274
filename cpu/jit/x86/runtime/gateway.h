/* The JIT's own state, and the passage between C and generated code. */
#pragma once

#include "cpu/calls/tracker/tracker.h"
#include "cpu/jit/code/output.h"
#include "cpu/jit/driver/jit.h"

/* Generated code reaches this with RIP-relative operands. */
struct jit_context {
    alignas(16) struct ir_value registers[X86_REGISTER_COUNT]; /* While C runs. RAX points to the site. */
    struct cost slack;                                         /* More than any block owes and costs. */
    const void *resume;
    void *host_stack;
    uint32_t mxcsr, host_mxcsr;

    /* By precision. Results are compared with these, which are NaNs when every operation must take its slow path. */
    alignas(16) struct ir_value zero[2];
    struct ir_value least_normal[2];

    /* For NEON and AltiVec: twice the encoding of the largest operand that must take the slow path. */
    struct ir_value small_term, small_factor;

    struct ir_value spills[IR_MAX_OPS];
};

struct jit {
    const struct arch *arch;
    struct cycle_clock *clock;
    struct tracker *tracker;
    struct jit_options options;
    struct pinning base;
    uint8_t *reservation;
    struct jit_context *context;

    void (*enter)(void);
    const uint8_t *leave, *leave_with_base_pinning;
    const uint8_t *no_code; /* Leaves at SITE_NO_CODE. */
    const uint8_t *slow_op;
    const uint8_t *find_child;            /* For emit_node_step, when a bucket's first node is not the child. */
    const uint8_t *charge_and_find_child; /* The same, once it has charged the top frame up to the time in XMM1. */

    ARRAY(struct region *) regions; /* Dropped ones too. */
    size_t insn_count, dropped_insn_count;
    size_t code_size;
    bool is_full, has_worker, has_replaced_code;
    tally_list tallies;
    access_list accesses[CODE_PART_COUNT][AREA_COUNT];
    ARRAY(struct site_cache *) caches;

    struct cpu *cpu;
    const struct site *last_exit;
    const struct ir_op *ops; /* Of the block that has stopped, or that leaves an operation to C. */
    struct ir_op room_for_ops[IR_MAX_OPS];
    const void *guest_base;
    struct emitter *emitter, *workers_emitter;
    struct emitted late_code; /* What the first emits outside a job. */
    struct compile_queue *queue;
};

/* Makes the context and the routines above, in empty code memory. */
void runtime_start(struct jit *jit);

/*
 * Runs generated code from a block's entry until it stops. Gives the site, with the guest's state and the shadow stack
 * up to date. The clock is the caller's business.
 */
const struct site *runtime_run(struct jit *jit, const uint8_t *entry, struct shadow_stack *stack);
