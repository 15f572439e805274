/*
 * Comparisons. A lazy one goes to EFLAGS just where it is needed, and from there to a jump, a select or a flag's byte,
 * and only rarely to a register. The emitter remembers what EFLAGS hold, so the four flags of a guest's compare and the
 * branch after it all come from one host instruction.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

/* Sets EFLAGS from an IR_BOOL, and gives the condition that holds if it is true. It does not release the value. */
enum x86_condition emit_condition(struct emitter *e, ir_ref ref);
/* Whether the value is a lazy comparison, which emit_condition can take straight to EFLAGS. */
bool condition_needs_no_register(const struct emitter *e, ir_ref ref);

/* Computes an IR_COMPARE or an IR_IN_SET into a register. */
void emit_condition_value(struct emitter *e, ir_ref ref, enum x86_register hint);
void emit_select(struct emitter *e, ir_ref ref, enum x86_register hint);
