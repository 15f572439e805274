/*
 * ARM's old ABI, which came before EABI. Its calls are `swi 0x900000 + NUMBER`. They are EABI's, except that a 64-bit
 * value is aligned to a word, in registers and in structures, and that some older calls still exist. As in a kernel
 * with CONFIG_OABI_COMPAT, each call says which ABI it follows.
 */
#pragma once

#include "cpu/engine/engine.h"
#include "sim/linux/abi/abi.h"

struct thread;

enum {
    OLD_ARM_MAX_ARGUMENTS = 7,
};

/* All zeros for a call in any other ABI. */
struct old_arm_call {
    bool is_old;
    uint32_t arguments[OLD_ARM_MAX_ARGUMENTS];
};

/* A call's number, and whose numbering that is. */
struct call_number {
    enum abi_id abi;
    uint32_t number;
};

/* Leaves both results alone unless the instruction makes an old-ABI call. Fails if its arguments cannot be read. */
int old_arm_decode(const struct thread *thread, const struct engine_stop *stop, struct call_number *number,
                   struct old_arm_call *call);

/* Takes a member's offset under EABI, or the structure's size, and gives the old ABI's. */
unsigned old_arm_offset(const struct guest_struct *layout, unsigned offset);
