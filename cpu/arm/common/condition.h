/* The condition flags and condition codes, which AArch32 and AArch64 share. */
#pragma once

#include <stdalign.h>

#include "cpu/ir/builder.h"

/* In this order, the reverse of their bit numbers in a status register. */
struct arm_flags {
    alignas(IR_GRANULE_SIZE) bool n;
    bool z, c, v;
};

/* Each is followed by its opposite, except the last. */
enum arm_condition {
    ARM_CONDITION_EQ = 0x0,
    ARM_CONDITION_CS = 0x2,
    ARM_CONDITION_MI = 0x4,
    ARM_CONDITION_VS = 0x6,
    ARM_CONDITION_HI = 0x8,
    ARM_CONDITION_GE = 0xa,
    ARM_CONDITION_GT = 0xc,
    ARM_CONDITION_ALWAYS = 0xe,
};

/* The flags as bits 31 to 28 of a status register. */
uint32_t arm_pack_flags(struct arm_flags flags);
struct arm_flags arm_unpack_flags(uint32_t status);

/* The same in lifted code, with an IR_I32. Here and below, `flags` is the slot of a struct arm_flags. */
ir_ref arm_get_packed_flags(struct ir_builder *ir, ir_slot flags);
void arm_set_packed_flags(struct ir_builder *ir, ir_slot flags, ir_ref status);

/* The manual's ConditionHolds. */
ir_ref arm_condition(struct ir_builder *ir, ir_slot flags, unsigned condition);

void arm_set_flags(struct ir_builder *ir, ir_slot flags, struct ir_sum sum);

/* The flags that stand for the result of an IR_FCOMPARE. */
struct ir_sum arm_flags_of_relation(struct ir_builder *ir, ir_ref relation);
