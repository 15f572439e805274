/*
 * The passage between C and compiled code, which have different stacks, registers and MXCSR. A few routines, emitted
 * once, change from one to the other. So the code at a site is only a move and a jump, however much has to be saved.
 */
#pragma once

#include "cpu/jit/code/run.h"
#include "cpu/jit/x86/emit/emitter.h"

/* Makes the context and the shared routines, in empty code memory. The runtime must be the emitter's own. */
void gateway_emit(struct emitter *e, struct runtime *runtime);

/* Runs compiled code until it stops. GS must point to the guest's memory. MXCSR is left as it was found. */
void gateway_run(const struct runtime *runtime, struct code_run *run);
