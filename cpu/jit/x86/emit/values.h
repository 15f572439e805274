/*
 * Where a block's values are while its code is emitted, and the register allocator that follows from that.
 *
 * An operation with no effect is not emitted where it stands. It stays "lazy" until something needs its value, and its
 * user may look through it instead: so sums become addressing modes, comparisons fuse with branches, and a value is
 * computed straight into the register that it is meant for. Each value counts its remaining uses, and a lazy one keeps
 * its operands alive.
 *
 * A value that has been computed is in a register, in its *home* (the memory of the slot that it was read from or
 * written to), or in the spill area. A *hint* is X86_NONE, or a pinned register that the value is about to be written
 * to, and that may be overwritten already.
 *
 * To emit an operation:
 * 1. value_force each operand. This may emit other operations.
 * 2. Get each with value_operand or value_register. Their registers are *locked*, so that nothing else takes them.
 * 3. value_define the result, which may get the register of an operand. Then emit, using only scratch besides. Or emit
 *    into scratch first, and then call value_define_from.
 * Only step 1 can change EFLAGS.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

/* Computes the value if it is lazy and not a constant. */
void value_force(struct emitter *e, ir_ref ref);
/* Does what value_force does, with a hint for the value's register. */
void value_force_into(struct emitter *e, ir_ref ref, enum x86_register hint);
/*
 * Forces a value for a user that reads only as many bytes as its type has. A truncation then stays lazy, and the wider
 * value stands in for it.
 */
void value_force_low(struct emitter *e, ir_ref ref);

/* The lazy operation behind a value, if it has this opcode. */
const struct ir_op *value_lazy(const struct emitter *e, ir_ref ref, enum ir_opcode opcode);
bool value_is_const(const struct emitter *e, ir_ref ref, uint64_t *constant);
/*
 * The wider value behind a lazy truncation, or else the value itself. Forcing anything else may force the truncation
 * too, and so outdate the answer.
 */
ir_ref value_untruncated(const struct emitter *e, ir_ref ref);

/* A value as an operand: a register, memory, or for an integer an immediate. An IR_BOOL is never given in memory. */
struct x86_operand value_operand(struct emitter *e, ir_ref ref);
struct x86_operand value_register_or_memory(struct emitter *e, ir_ref ref);
enum x86_register value_register(struct emitter *e, ir_ref ref);
/* Where the value is now, with nothing loaded or locked. An immediate may have 64 bits. */
struct x86_operand value_source(struct emitter *e, ir_ref ref);

/* Releases the operands of an operation, unlocks all registers, and gives the register for its result. */
enum x86_register value_define(struct emitter *e, ir_ref ref, enum x86_register hint);
/* Defines a value whose result is in a scratch register, and moves it from there. */
void value_define_from(struct emitter *e, ir_ref ref, enum x86_register hint, enum x86_register scratch);
/* Defines a value that is in a pinned register already, or in its home. */
void value_bind(struct emitter *e, ir_ref ref, enum x86_register reg, ir_slot home);

/* Ends one use of a value. A lazy one that has no uses left releases its operands. */
void value_release(struct emitter *e, ir_ref ref);
void value_release_operands(struct emitter *e, ir_ref ref);
void values_unlock(struct emitter *e);

/* Moves any live value out of a register, or out of a slot's memory, before it is overwritten. */
void values_vacate(struct emitter *e, enum x86_register reg);
void values_vacate_memory(struct emitter *e, ir_slot slot, unsigned size);
/* Vacates and locks a temporary register, for an instruction that needs that very one. */
void values_reserve(struct emitter *e, enum x86_register reg);
/* Vacates and locks any temporary general register, for use until values_unlock. */
enum x86_register values_take_scratch(struct emitter *e);
/* Whether a register holds a live value. */
bool values_occupy(struct emitter *e, enum x86_register reg);
/* Records that a pinned register now holds a copy of the value. */
void value_copied_to(struct emitter *e, ir_ref ref, enum x86_register reg);

/* Records for the next site where the value is, or if it is lazy, where the values that it is made from are. */
void value_record_place(struct emitter *e, ir_ref ref);
