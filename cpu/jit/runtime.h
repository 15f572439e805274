/* The JIT's own state, and the passage between C and generated code. */
#pragma once

#include "cpu/calls/tracker.h"
#include "cpu/jit/flow.h"
#include "cpu/jit/jit.h"
#include "cpu/jit/site.h"

/* Generated code reaches this with RIP-relative operands. */
struct jit_context {
    alignas(16) struct ir_value registers[X86_REGISTER_COUNT]; /* While C runs. RAX holds the site's number. */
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
    struct tracker *tracker;
    struct jit_options options;
    struct pinning base;
    struct code_memory code;
    struct jit_context *context;

    void (*enter)(void);
    const uint8_t *leave, *leave_with_base_pinning;
    const uint8_t *no_code; /* Leaves at SITE_NO_CODE. */
    const uint8_t *slow_op;
    const uint8_t *find_child; /* For emit_node_step, when a bucket's first node is not the child. */

    struct jit_store store;
    ARRAY(struct region *) regions; /* Dropped ones too. */
    size_t insn_count, dropped_insn_count;
    tally_list tallies;
    ARRAY(struct site) sites;
    ARRAY(struct value_place) places;
    ARRAY(struct access_site) accesses[AREA_COUNT]; /* Each is in order of address. */
    ARRAY(struct site_cache *) caches;

    struct cpu *cpu;
    struct site last_exit;
    const void *guest_base;
    struct emitter *emitter;
};

struct code_marks {
    const uint8_t *next[AREA_COUNT];
};

/* Makes the context and the routines above, in empty code memory. */
void runtime_start(struct jit *jit);

/*
 * Runs generated code from a block's entry until it stops. Gives the site, with the guest's state and the shadow stack
 * up to date. The clock is the caller's business.
 */
struct site runtime_run(struct jit *jit, const uint8_t *entry, struct shadow_stack *stack);

/* Tells the watcher of the code emitted between two calls, the first of which gives `since`. */
struct code_marks runtime_mark_code(const struct jit *jit);
void runtime_report_code(const struct jit *jit, const struct block *block, struct code_marks since);

/* Adds a site, and gives its number. */
uint32_t runtime_add_site(struct jit *jit, struct site site);
/* Code that goes to C at a site. */
void runtime_emit_leave(struct jit *jit, uint32_t site);
/* A cold stub that does only that, at a new site. */
const uint8_t *runtime_emit_stub(struct jit *jit, struct site site);
