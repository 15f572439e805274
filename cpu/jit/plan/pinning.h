/*
 * What the host's registers hold in generated code.
 *
 *     RSP            the shadow stack           XMM15         what is left of the budget, as a struct cost
 *     RBP            the guest's state          XMM14         the same when a call-tree node was last charged
 *     RAX            scratch                    XMM0, XMM1    scratch
 *     RCX, RDX, R11  temporary values           XMM2 to XMM4  temporary values
 *     the other ten  pinned slots               the other nine  pinned slots
 *
 * Between regions the pinned slots are the architecture's busiest, so calls and returns move nothing. A region pins
 * others where it uses them more often than it crosses its own border.
 */
#pragma once

#include "cpu/jit/x86/asm/assembler.h"
#include "cpu/lift/arch.h"

struct region;

#define REGISTER_BUDGET XMM15
#define REGISTER_CHARGED XMM14
#define REGISTER_TARGET RCX /* At an exit whose target is computed. */

enum {
    STATE_BIAS = sizeof(struct cpu) + 128, /* RBP points this far in, so that the first slots take one-byte offsets. */
};

struct pin {
    ir_slot slot;
    uint8_t size; /* 0 if the register holds no slot. */
    bool is_written;
};

struct pinning {
    struct pin pins[X86_REGISTER_COUNT];
};

static inline struct x86_operand slot_in_memory(ir_slot slot)
{
    return x86_mem(RBP, slot - STATE_BIAS);
}

void pinning_choose_base(struct pinning *base, const struct arch *arch);
void pinning_choose_for_region(struct region *region, const struct pinning *base, const struct arch *arch);

/* Where a slot is. */
struct x86_operand pinning_operand(const struct pinning *pinning, ir_slot slot);

/* Changes the registers from one pinning to another. */
void pinning_emit_change(struct x86_assembler *as, const struct pinning *from, const struct pinning *to);
