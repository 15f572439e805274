/* Reaching pinned slots, and changing which slots are pinned. */
#include "cpu/jit/x86/abi/registers.h"

struct x86_operand slot_operand(const struct pinning *pinning, ir_slot slot)
{
    for (unsigned reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        if (pinning->pins[reg].size && pinning->pins[reg].slot == slot)
            return x86_reg(reg);
    }
    return slot_in_memory(slot);
}

/* A slot that both pinnings hold is in the same register in both (see pinning.c), so the order of the moves is free. */
void emit_pinning_change(struct x86_assembler *as, const struct pinning *from, const struct pinning *to)
{
    for (unsigned reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        struct pin old = from->pins[reg];
        struct pin new = to->pins[reg];
        if (pins_hold_same_slot(old, new))
            continue;
        if (old.is_written)
            x86_move(as, old.size, slot_in_memory(old.slot), x86_reg(reg));
        if (new.size)
            x86_move(as, new.size, x86_reg(reg), slot_in_memory(new.slot));
    }
}
