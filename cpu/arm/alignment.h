/* The check of an address's alignment, which AArch32 and AArch64 share. */
#pragma once

#include "cpu/lifter.h"

/* Traps unless the address is a multiple of `alignment`, a power of two. No earlier ir_ref may be used afterwards. */
static inline void arm_check_alignment(struct lifter *l, ir_ref address, unsigned alignment)
{
    if (alignment == 1)
        return;
    ir_if(l->ir, ir_compare_imm(l->ir, IR_NE, ir_and_imm(l->ir, address, alignment - 1), 0));
    lift_trap(l, CPU_EVENT_MISALIGNED, address);
    ir_end_if(l->ir);
}
