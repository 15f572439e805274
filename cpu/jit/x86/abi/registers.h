/*
 * What the host's registers hold in compiled code.
 *
 *     RSP            the shadow stack           XMM15           the budget, as a struct packed_cost
 *     RBP            the guest's state          XMM14           the budget when a call-tree node was last charged
 *     RAX            scratch                    XMM0, XMM1      scratch
 *     RCX, RDX, R11  temporary values           XMM2 to XMM4    temporary values
 *     the other ten  pinned slots               the other nine  pinned slots
 *     GS's base      the guest's memory         MXCSR           the guest's rounding mode and floating-point flags
 *
 * Where standard timing may run, two registers are not pinned: XMM13 has the caches' latest use number (see
 * cpu/timing/memory/filter.h), and R15 has the predictor's history.
 *
 * A scratch register holds nothing from one operation to the next, and a temporary one nothing from block to block.
 * Cycles and instructions share one vector register, so one subtraction advances both and no general register is spent.
 */
#pragma once

#include "cpu/guest/state/cpu.h"
#include "cpu/jit/plan/registers.h"
#include "cpu/jit/x86/asm/assembler.h"

#define REGISTER_BUDGET XMM15
#define REGISTER_CHARGED XMM14
#define REGISTER_USES XMM13
#define REGISTER_HISTORY R15
#define FIRST_VALUE_VECTOR XMM2 /* The temporary and the pinned vector registers start here. */
#define REGISTER_TARGET RCX     /* Holds the guest's next location, at an exit whose target is computed. */

#define PINNED_GENERAL_REGISTERS RBX, RSI, RDI, R8, R9, R10, R12, R13, R14, REGISTER_HISTORY
#define PINNED_VECTOR_REGISTERS XMM5, XMM6, XMM7, XMM8, XMM9, XMM10, XMM11, XMM12, REGISTER_USES

_Static_assert((int)X86_REGISTER_COUNT <= HOST_MAX_REGISTERS, "a pinning has an entry for each register");

enum {
    /*
     * RBP points this far into the guest's state. A one-byte displacement reaches from -128 to 127, so it then covers
     * the first 256 bytes of slots, which follow the struct cpu.
     */
    STATE_BIAS = sizeof(struct cpu) + 128,
};

/* A member of the shadow stack's top frame. */
#define TOP_FRAME(member) x86_mem(RSP, offsetof(struct shadow_frame, member))

static inline struct x86_operand slot_in_memory(ir_slot slot)
{
    return x86_mem(RBP, slot - STATE_BIAS);
}

/* Where a slot is: in the register that it is pinned to, or else in memory. */
struct x86_operand slot_operand(const struct pinning *pinning, ir_slot slot);

/* Emits the stores and loads that change the registers from one pinning to another. */
void emit_pinning_change(struct x86_assembler *as, const struct pinning *from, const struct pinning *to);
