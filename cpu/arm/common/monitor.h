/*
 * The exclusive monitor of AArch32 and AArch64. No other thread can store without a thread switch, which clears it, so
 * it need not watch memory.
 */
#pragma once

#include "cpu/ir/builder.h"

struct arm_monitor {
    uint64_t address; /* Of the last load-exclusive. AArch32 uses only the low 32 bits. */
    bool is_exclusive;
};

/* `monitor` is the slot of a struct arm_monitor. */
void arm_monitor_mark(struct ir_builder *ir, ir_slot monitor, ir_ref address);
void arm_monitor_clear(struct ir_builder *ir, ir_slot monitor);
/* An IR_BOOL: whether a store-exclusive to the address succeeds. */
ir_ref arm_monitor_passes(struct ir_builder *ir, ir_slot monitor, ir_ref address);
