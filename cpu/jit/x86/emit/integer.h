/*
 * Integer operations. A general register always holds its value zero-extended to 64 bits, as the host's 32-bit
 * instructions leave it. So a 32-bit value can serve as an address, or be widened, with no instruction.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

/* Emits an operation that has the property IR_IS_INTEGER. */
void emit_integer(struct emitter *e, ir_ref ref, enum x86_register hint);

/* Emits an IR_RESIZE, between any two types. */
void emit_resize(struct emitter *e, ir_ref ref, enum x86_register hint);
