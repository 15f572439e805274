/*
 * Leaving and entering blocks. The code has the common outcomes of cpu/calls/tracker/tracker.c built in. For anything
 * else it stops at a site, and the engine follows the exit as it does after the interpreter.
 *
 * The shadow stack is the host's stack. A guest's call pushes the rest of a struct shadow_frame and makes a host call,
 * which pushes the frame's `host_return`. A guest's return checks the frame and makes a host return. So following calls
 * costs a few instructions, and the host predicts each return.
 */
#pragma once

#include "cpu/jit/x86/emit/emitter.h"

/* Emits one exit of the current block, after the block's last operation. */
void emit_exit(struct emitter *e, enum block_way way);

/* Jumps to a block of the region. It emits nothing where the current block would fall into that one anyway. */
void emit_jump_to_block(struct emitter *e, enum x86_condition condition, const struct region_block *target);

/* Emits a block's `entry_from_outside` and `entry_from_inside`, which run on into whatever is emitted next. */
void emit_entries(struct emitter *e, struct region_block *block);

/* A block's `entry_from_outside`. If the plan had not foreseen one, it is emitted now, in the side area. */
const uint8_t *emit_late_entry(struct emitter *e, struct region_block *block);

/* Code that follows a transfer from a SITE_EXIT. Unless a block's entry will do, it goes in the side area. */
const uint8_t *emit_late_exit(struct emitter *e, const struct site *site, const struct transfer *transfer);
