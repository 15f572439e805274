/*
 * Builds the IR for the local exclusive monitor. See "Synchronization and semaphores" in the ARMv7-A Architecture
 * Reference Manual.
 */
#include "cpu/arm/common/monitor.h"

#define MEMBER(name) (monitor + offsetof(struct arm_monitor, name))

void arm_monitor_mark(struct ir_builder *ir, ir_slot monitor, ir_ref address)
{
    ir_set(ir, MEMBER(address), address);
    ir_set(ir, MEMBER(is_exclusive), ir_const(ir, IR_BOOL, true));
}

void arm_monitor_clear(struct ir_builder *ir, ir_slot monitor)
{
    ir_set(ir, MEMBER(is_exclusive), ir_const(ir, IR_BOOL, false));
}

ir_ref arm_monitor_passes(struct ir_builder *ir, ir_slot monitor, ir_ref address)
{
    ir_ref marked = ir_get(ir, ir_type_of(ir, address), MEMBER(address));
    ir_ref is_marked = ir_compare(ir, IR_EQ, address, marked);
    return ir_and(ir, is_marked, ir_get(ir, IR_BOOL, MEMBER(is_exclusive)));
}
