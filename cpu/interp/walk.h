/*
 * Runs a block's IR just as it is written, so the guest's state is whole between any two instructions, and every access
 * is checked. It is slow, and meant for the few blocks that a debugger watches or that reach a device.
 */
#pragma once

#include "cpu/lift/block.h"

struct device_access {
    uint64_t address;
    uint64_t value; /* Set for a load by whoever serves it. */
    unsigned size;
    bool is_store;
};

struct walk_hooks {
    /* Null, or false to stop before an instruction. The cpu's location is that instruction's. */
    bool (*before_insn)(void *context, unsigned insn);
    /* Null, or false to give up an instruction before one of its loads and stores. */
    bool (*before_access)(void *context, uint64_t address, unsigned size, bool is_store);
    /* Null, or serves what memory refuses. False makes it a fault. */
    bool (*access_device)(void *context, struct device_access *access);
    void *context;
};

/* As interp_run. `values` has room for IR_MAX_OPS. */
struct block_outcome walk_block(struct cpu *cpu, struct ir_value *values, const struct block *block, uint64_t max_insns,
                                const struct walk_hooks *hooks);
