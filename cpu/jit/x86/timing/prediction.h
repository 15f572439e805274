/*
 * Standard timing's branch predictor, in compiled code. Each way out of a block knows whether its branch was taken, so
 * it has only that half of cpu/timing/front/predictor.h, and logs an event when the prediction was wrong.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

/* Whether the current block's exits have a prediction to judge. */
bool needs_prediction(const struct emitter *e);

/*
 * Judges the branch on one way out of the current block, before its edge is counted. A computed target must be in
 * REGISTER_TARGET, and no value may be alive. The code may change RAX, RDX, R11 and EFLAGS.
 */
void emit_prediction(struct emitter *e, enum block_way exit);
