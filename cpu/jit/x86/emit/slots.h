/*
 * Reading and writing the guest's registers. A pinned slot costs at most a move, and any other is an operand in memory.
 *
 * A write to a condition flag is put off, and the flag is then *pending*. If the guest overwrites it first, or nothing
 * reads it after the exit that is taken, it is never computed. If an access faults meanwhile, the site says how C can
 * work it out.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

void emit_get(struct emitter *e, ir_ref ref);
void emit_set(struct emitter *e, ir_ref ref, bool may_put_off);

/* Emits the pending writes to any of these flags. */
void emit_pending_flags(struct emitter *e, flag_set flags);

/* The hint for a value: the pinned register that it goes to next, if that may be overwritten now; or X86_NONE. */
enum x86_register destination_of(const struct emitter *e, ir_ref ref);
