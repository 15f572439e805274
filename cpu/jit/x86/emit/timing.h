/*
 * What compiled code does for a level of timing that looks at each run of a block. Fast timing needs none of it, since
 * its costs are constants on the edges. For detailed timing each run appends a record to a trace, and C times the
 * records in batches, so the code makes no call.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

/* Emits whatever the level of timing needs as a block starts. No value may be alive yet. */
void emit_timing_prologue(struct emitter *e);

/* Emits an IR_TRACE, which puts a value in the block's record. */
void emit_trace_value(struct emitter *e, ir_ref ref);
