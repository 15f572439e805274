/*
 * The IR of a block at rest. A large program has millions of operations, but only a few thousand different ones once
 * their operands are counted backwards from themselves. So each is kept once in a dictionary, and a block has their
 * 16-bit numbers. That takes a sixth of the room.
 *
 *     5: add 3, 4        ->   entry 17, "add -2, -1"                     17
 *     6: const 0x4011f0  ->   entry 9, "const", and the constant         9, then four words
 */
#pragma once

#include "cpu/ir/ir.h"
#include "support/base/arena.h"

enum {
    IR_DICTIONARY_SIZE = 1 << 15,
};

/* An operation at any place in a block. Its header there is `base` + index * `stride` + the instruction before. */
struct ir_entry {
    uint64_t base, stride;
    uint64_t constant;
    uint8_t insn_step;
    bool has_large_constant;
};

/* A zeroed one is empty. Entries never move or change, so one thread may unpack while another packs. */
struct ir_dictionary {
    unsigned count;
    uint16_t slots[2 * IR_DICTIONARY_SIZE];      /* By hash: an entry's number, or 0. */
    struct ir_entry entries[IR_DICTIONARY_SIZE]; /* From 1. */
};

struct ir_packed;

/* The dictionary must outlive the result. */
const struct ir_packed *ir_pack(struct ir_dictionary *dictionary, const struct ir_op *ops, unsigned count,
                                struct arena *arena);
/* Gives `ops`, which must have room for the `count` that were packed. */
const struct ir_op *ir_unpack(const struct ir_packed *packed, unsigned count, struct ir_op *ops);
