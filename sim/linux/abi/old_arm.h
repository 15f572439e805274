/*
 * ARM's old ABI, which came before EABI. Its calls are `swi 0x900000 + NUMBER`. They are EABI's, except that a 64-bit
 * value is aligned to a word, in registers and in structures, and that some older calls still exist. As in a kernel
 * with CONFIG_OABI_COMPAT, each call says which ABI it follows.
 */
#pragma once

#include "sim/linux/abi/state.h"
#include "sim/os/abi/tables.h"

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
