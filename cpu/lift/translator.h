/* Turns guest code into blocks, by calling the architecture's lifter for one instruction after another. */
#pragma once

#include "cpu/guest/memory/memory.h"
#include "cpu/lift/arch.h"
#include "cpu/lift/block.h"
#include "cpu/lift/decode.h"
#include "cpu/lift/lifter.h"

struct translator;

/* Someone who follows each block as it is lifted. That is how blocks get their cycles. */
struct lift_observer {
    /* Whether the IR is to put values in the trace: all addresses, and the operands of instructions in some classes. */
    bool traces, traces_operands[TIMING_CLASS_COUNT];
    /* Called while the builder still describes the instruction. One with the index 0 begins a block afresh. */
    void (*insn_lifted)(void *context, const struct lifter *l, const struct block_insn *insn);
    /* Called before the IR is packed. It fills in the block's cycles, and may change the IR's trace indices. */
    void (*block_lifted)(void *context, struct block *block, struct ir_builder *ir);
    void *context;
};

/* With no observer, a translator's blocks cost no cycles. */
struct translator *translator_create(const struct guest *guest);
void translator_set_observer(struct translator *translator, const struct lift_observer *observer);
void translator_destroy(struct translator *translator);

struct lift_request {
    const struct guest_memory *memory;
    uint64_t location;
    uint64_t limit;      /* The block ends before this address at the latest. */
    struct arena *arena; /* For the block's instructions and IR. */
};

/* Fills in the block. If its first instruction cannot be fetched, gives false and the address at fault. */
bool translator_lift(struct translator *translator, struct lift_request request, struct block *block, uint64_t *fault);

/* Looks an instruction up among the privileged ones of `struct system_isa`. Gives its row, or null. */
const struct decode_row *translator_decode_system(struct translator *translator, unsigned set, uint32_t word,
                                                  void *fields);
