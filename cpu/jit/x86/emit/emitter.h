/* The state of emitting one region, and the parts that emit each kind of operation. */
#pragma once

#include "cpu/ir/usage.h"
#include "cpu/jit/x86/emit/values.h"
#include "cpu/jit/x86/runtime/gateway.h"

#define TOP_FRAME(member) x86_mem(RSP, offsetof(struct shadow_frame, member))

struct forward_jump {
    const uint8_t *end;
    const struct region_block *target;
};

struct code_marks {
    const uint8_t *next[AREA_COUNT];
};

/* Each thread has its own. It reads only what is fixed of the JIT and of blocks, unless it emits late code. */
struct emitter {
    struct jit *jit;
    struct code_memory code;
    struct x86_assembler *as;
    struct arena store; /* It lasts as long as the code. */
    struct emitted *emitted;

    ARRAY(struct value_place) places; /* For the next site. */
    struct region *region;
    ARRAY(struct forward_jump) forward_jumps;
    uint8_t pinned_in[IR_GRANULE_COUNT]; /* The register that holds each granule of state, or X86_NONE. */

    struct code_marks late_marks;

    struct region_block *block;
    const struct ir_op *ops;
    struct op_uses uses;
    struct values values;
};

static inline bool type_is_vector(enum ir_type type)
{
    return !ir_type_is_integer(type);
}

/* The operand size of instructions that work on a value in a register. */
static inline unsigned register_size(enum ir_type type)
{
    return MAX(ir_type_size(type), 4);
}

/* emit_site.c. The first keeps a copy of the site, with the places that have been recorded since the last. */
const struct site *emit_add_site(struct emitter *e, struct site site);
/* Code that goes to C at a site; and a cold stub that does only that, at a new one. */
void emit_leave(struct emitter *e, const struct site *site);
const uint8_t *emit_stub(struct emitter *e, struct site site);
/* Counts the code emitted between two calls, the first of which gives `since`, and tells the watcher of it. */
struct code_marks emit_mark_code(const struct emitter *e);
void emit_report_code(struct emitter *e, const struct block *block, struct code_marks since);

/* emit_block.c */
void emit_region(struct emitter *e, struct region *region);
/* Emits the operation that makes a value. */
void emit_value(struct emitter *e, ir_ref ref, enum x86_register hint);
/* Has C compute it. */
void emit_in_c(struct emitter *e, ir_ref ref, enum x86_register hint);
/* A cold stub that has C compute it into scratch and comes back here. Jump to it as `code_next_in` the cold area. */
void emit_slow_path(struct emitter *e, ir_ref ref);
/* A site at which the block can stop before an operation. */
const struct site *emit_stop_site(struct emitter *e, ir_ref ref);

/* emit_state.c */
void emit_get(struct emitter *e, ir_ref ref);
void emit_set(struct emitter *e, ir_ref ref, bool may_put_off);
void emit_owed_flags(struct emitter *e, flag_set flags);
/* The pinned register that a value goes to next, if it may be overwritten now; otherwise X86_NONE. */
enum x86_register destination_of(const struct emitter *e, ir_ref ref);

/* emit_integer.c */
void emit_integer(struct emitter *e, ir_ref ref, enum x86_register hint);
void emit_resize(struct emitter *e, ir_ref ref, enum x86_register hint);

/* emit_condition.c. The first sets EFLAGS from an IR_BOOL, and does not release it. */
enum x86_condition emit_condition(struct emitter *e, ir_ref ref);
bool condition_needs_no_register(const struct emitter *e, ir_ref ref);
void emit_condition_value(struct emitter *e, ir_ref ref, enum x86_register hint);
void emit_select(struct emitter *e, ir_ref ref, enum x86_register hint);

/* emit_memory.c */
void emit_load(struct emitter *e, ir_ref ref, enum x86_register hint);
void emit_store(struct emitter *e, ir_ref ref);
void emit_prefetch(struct emitter *e, ir_ref ref);

/* emit_float.c. The first returns false, having emitted nothing, for an operation that it leaves to C. */
bool emit_float(struct emitter *e, ir_ref ref, enum x86_register hint);
bool float_comparison_is_inline(const struct ir_op *op);
/* Raises an IR_FCOMPARE's flags. Its value stays lazy. */
void emit_float_comparison_flags(struct emitter *e, ir_ref ref);
void emit_redo_if_flushing(struct emitter *e, const uint8_t *slow_path);
enum x86_opcode float_multiply_add_opcode(const struct ir_fp *fp, bool is_double);
/* The immediate of VROUNDSS and its kin. */
uint8_t float_rounding_control(const struct ir_fp *fp, bool report_inexact);

/* emit_vector.c and emit_vector_float.c. Both return false as emit_float does. */
bool emit_vector(struct emitter *e, ir_ref ref, enum x86_register hint);
bool emit_vector_float(struct emitter *e, ir_ref ref, enum x86_register hint);

/* emit_exit.c */
void emit_exit(struct emitter *e, enum block_way way);
void emit_jump_to_block(struct emitter *e, enum x86_condition condition, const struct region_block *target);
void emit_entries(struct emitter *e, struct region_block *block);
/* These emit what was not needed when the region was planned, out of line, and give its address. */
const uint8_t *emit_late_entry(struct emitter *e, struct region_block *block);
const uint8_t *emit_late_exit(struct emitter *e, const struct site *site, const struct transfer *transfer);
