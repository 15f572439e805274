/*
 * Vector floating point, by the method of cpu/jit/x86/emit/floating.h: if any lane is awkward, C redoes them all.
 *
 * NEON and AltiVec have modes of their own, which round to nearest and flush to zero whatever MXCSR says. Their
 * operands are tested first. If none is so small that flushing could matter, the host gives the same result.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

/* Emits an operation of IR_GROUP_FLOAT. Returns false, having emitted nothing, for one that must be left to C. */
bool emit_vector_float(struct emitter *e, ir_ref ref, enum x86_register hint);
