/* The condition flags and condition codes, which AArch32 and AArch64 share. */
#pragma once

#include <assert.h>
#include <stdalign.h>

#include "cpu/ir/builder.h"

/* One byte for each flag. Loops over the bytes rely on their order. */
struct arm_flags {
    alignas(IR_GRANULE_SIZE) bool n;
    bool z, c, v;
};

static_assert(offsetof(struct arm_flags, z) == 1 && offsetof(struct arm_flags, c) == 2 &&
                  offsetof(struct arm_flags, v) == 3 && sizeof(struct arm_flags) == 4,
              "byte i of the flags is bit 31 - i of a status register");

/* The condition codes. Setting bit 0 of any but ARM_CONDITION_ALWAYS gives its opposite. */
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

/* The flags in lifted code, as bits 31 to 28 of an IR_I32. An ir_slot named `flags` holds a struct arm_flags. */
ir_ref arm_get_packed_flags(struct ir_builder *ir, ir_slot flags);
void arm_set_packed_flags(struct ir_builder *ir, ir_slot flags, ir_ref status);

/* The manual's ConditionHolds. */
ir_ref arm_condition(struct ir_builder *ir, ir_slot flags, unsigned condition);

void arm_set_flags(struct ir_builder *ir, ir_slot flags, struct ir_sum sum);

/* The flags that stand for the result of an IR_FCOMPARE. */
struct ir_sum arm_flags_of_relation(struct ir_builder *ir, ir_ref relation);
