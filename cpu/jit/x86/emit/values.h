/*
 * Where a block's values are while its code is emitted, and the register allocator that follows from that.
 *
 * An operation with no effect is not emitted where it stands. It stays "lazy" until something needs its value, and its
 * user may look through it instead: so sums become addressing modes, comparisons fuse with branches, and a value is
 * computed straight into the register that it is meant for. Each value counts its remaining uses, and a lazy one keeps
 * its operands alive.
 *
 * To emit an operation:
 * 1. value_force each operand. This may emit other operations.
 * 2. Get each with value_operand or value_register. The registers stay locked.
 * 3. value_define the result, which may get the register of an operand. Then emit, using only scratch besides. Or emit
 *    into scratch first, and then call value_define_from.
 * Only step 1 can change EFLAGS.
 */
#pragma once

#include "cpu/jit/plan/pinning.h"

struct emitter;

struct value {
    uint16_t uses;
    ir_slot home; /* A slot whose memory holds it, or 0. */
    uint8_t reg;  /* Or X86_NONE. */
    bool is_lazy;
    bool is_spilled;
    bool is_checked_address;
};

/* What EFLAGS hold, if no instruction has changed them since. */
struct known_comparison {
    unsigned flag_changes;
    uint8_t kind;
    uint8_t size;
    ir_ref a, b;
};

struct values {
    ir_ref holders[X86_REGISTER_COUNT]; /* The value that was last put in each. It may be dead. */
    uint32_t locked;
    unsigned clock, last_used[X86_REGISTER_COUNT];
    struct known_comparison comparison;
    unsigned owed_count;
    ir_ref owed[ARCH_MAX_FLAG_BYTES]; /* IR_SET operations on flags that are put off until something may read them. */
    ir_ref newest;                    /* The operation that emitting has reached. */
    struct value items[IR_MAX_OPS];   /* Last, so that a copy can stop at the block's end. */
};

/* Computes the value if it is lazy and not a constant. `hint` is a pinned register that may be overwritten. */
void value_force(struct emitter *e, ir_ref ref);
void value_force_into(struct emitter *e, ir_ref ref, enum x86_register hint);
/* For a user that reads only as many bytes as the type has. A cut stays lazy, and the wider value stands in for it. */
void value_force_low(struct emitter *e, ir_ref ref);

/* The lazy operation behind a value, if it has this opcode. */
const struct ir_op *value_lazy(const struct emitter *e, ir_ref ref, enum ir_opcode opcode);
bool value_is_const(const struct emitter *e, ir_ref ref, uint64_t *constant);
/* Looks through a lazy cut from a wider type. Forcing anything else may force the cut, and so outdate the answer. */
ir_ref value_uncut(const struct emitter *e, ir_ref ref);

/* A register, memory, or for an integer an immediate. An IR_BOOL is never given in memory. */
struct x86_operand value_operand(struct emitter *e, ir_ref ref);
struct x86_operand value_register_or_memory(struct emitter *e, ir_ref ref);
enum x86_register value_register(struct emitter *e, ir_ref ref);
/* Where the value is now, with nothing loaded or locked. An immediate may have 64 bits. */
struct x86_operand value_source(struct emitter *e, ir_ref ref);

enum x86_register value_define(struct emitter *e, ir_ref ref, enum x86_register hint);
void value_define_from(struct emitter *e, ir_ref ref, enum x86_register hint, enum x86_register scratch);
/* For a value that is already in a pinned register, or in its home. */
void value_bind(struct emitter *e, ir_ref ref, enum x86_register reg, ir_slot home);

/* Ends one use. */
void value_release(struct emitter *e, ir_ref ref);
void value_release_operands(struct emitter *e, ir_ref ref);
void values_unlock(struct emitter *e);

/* Moves any live value out of a register, or out of a slot's memory, before it is overwritten. */
void values_vacate(struct emitter *e, enum x86_register reg);
void values_vacate_memory(struct emitter *e, ir_slot slot, unsigned size);
/* Vacates and locks a temporary register, for an instruction that needs that very one. */
void values_reserve(struct emitter *e, enum x86_register reg);
/* Notes that a pinned register now holds a copy. */
void value_copied_to(struct emitter *e, ir_ref ref, enum x86_register reg);

/* Adds the places of whatever the value is made of to those for the next site. */
void value_record_place(struct emitter *e, ir_ref ref);
