/*
 * What an instruction does, read from its IR, so that the fuzzer need know nothing of any row's fields. This only
 * guides the choice of cases: if a lifter has an address wrong, qemu-user will disagree.
 */
#pragma once

#include "cpu/lift/block.h"
#include "tests/differential/batch/fuzzer.h"

struct inspection {
    struct arena store;
    struct block *block; /* Of this one instruction. */
    const struct ir_op *ops;
    enum cpu_event refusal; /* Why it raises SIGILL, or CPU_EVENT_NONE. */
    ir_ref address;         /* Of its first access to memory, or IR_NONE. */
    uint32_t pointers;      /* The general registers that the address depends on, */
    uint32_t written;       /* and those that it may change. */
};

/* Writes the instruction into the code area and lifts it. The caller frees the store. */
struct inspection inspect(struct fuzzer *fuzzer, const struct insn *insn);

/* A value of the IR, given a record's general registers. Other state, and memory, count as zero. */
uint64_t inspect_value(const struct target *target, const struct ir_op *ops, ir_ref ref, const struct record *record);

uint32_t inspect_sources(const struct target *target, const struct ir_op *ops, ir_ref ref);

/*
 * Changes one of the general registers in `movable` so that a value comes out as `goal`, or within `tolerance` of it
 * if the instruction rounds or scales. The others keep their edge values. Returns whether it managed.
 */
bool steer(const struct target *target, const struct ir_op *ops, ir_ref ref, uint32_t movable, uint64_t goal,
           uint64_t tolerance, struct record *record);
