/* The IR that a block has only on a board. None of it counts as part of an instruction, so it costs no cycle. */
#pragma once

#include "cpu/guest/memory.h"
#include "cpu/ir/builder.h"
#include "cpu/lift/arch.h"

/* Firmware may store over its code and announce nothing, so a block in writable memory compares its own bytes. */
void check_code_is_unchanged(struct ir_builder *ir, const struct guest_memory *memory, uint64_t start, uint64_t size);
void check_loop_can_end(struct ir_builder *ir);
void check_fp_is_ready(struct ir_builder *ir);

/* Whether the IR so far reads memory, changes anything, or has a second way out. */
bool has_any_effect(const struct ir_builder *ir);

/* Tells stack_use.h whenever an instruction moves the stack pointer out of what is known to have been used. */
struct stack_watch {
    const struct arch *arch;
    ir_ref before;
    bool was_just_loaded; /* The last instruction began a new value, which this one may only be completing. */
};

void stack_watch_before(struct stack_watch *watch, struct ir_builder *ir);
void stack_watch_after(struct stack_watch *watch, struct ir_builder *ir);
