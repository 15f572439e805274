/* The state of one JIT. Only the files of the driver see it. */
#pragma once

#include "cpu/jit/backend.h"

struct compile_queue;

struct jit {
    const struct backend *backend;
    struct backend_state *backend_state;
    const struct host_registers *registers; /* Those that slots may be pinned to. */
    struct cycle_clock *clock;
    struct compile_queue *queue;
    bool has_tried_worker, has_worker;

    /* What has been compiled since the last flush. */
    ARRAY(struct region *) regions; /* Dropped ones too. */
    size_t insn_count;              /* The guest's instructions in all regions. */
    size_t dropped_insn_count;      /* The guest's instructions in dropped regions. */
    size_t code_size;               /* In bytes. */
    struct cost budget_margin;      /* See cpu/jit/code/run.h. */
    bool is_full;                   /* A part of code memory may have no room for another region. */
    bool has_replaced_code;         /* See jit_has_replaced_code. */
    edge_counter_list counters;
    access_list accesses[CODE_PART_COUNT][AREA_COUNT];
    ARRAY(struct target_cache *) caches;

    const struct site *last_exit;          /* The site of the latest JIT_EXITED. */
    struct ir_op room_for_ops[IR_MAX_OPS]; /* For the IR of a block that has stopped in the middle. */

    struct jit_shared shared;
};

/* The arena of the engine's thread, for whatever must last until the next flush. */
static inline struct arena *jit_store(struct jit *jit)
{
    return &jit->shared.parts[ENGINE_PART].store;
}
