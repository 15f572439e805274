/*
 * Vector operations. The IR's are close to what AVX2 has, so most are one host instruction. Where the host lacks one at
 * some width, a *recipe* builds it from a few others, which is still far quicker than a call to C.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

/* Emits an IR_VECTOR. Returns false, having emitted nothing, for an operation that must be left to C. */
bool emit_vector(struct emitter *e, ir_ref ref, enum x86_register hint);
