/*
 * What compiled code does for detailed timing. Each run of a block appends a record to a trace, and C times the records
 * in batches, so the code makes no call.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

/* Begins the block's record, if it runs under detailed timing. No value may be alive yet. */
void emit_trace_record(struct emitter *e);

/* Emits an IR_TRACE, which puts a value in the block's record. */
void emit_trace_value(struct emitter *e, ir_ref ref);
