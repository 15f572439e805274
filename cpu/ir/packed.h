/*
 * The IR as a block stores it. A large program has millions of operations, but only a few thousand different ones once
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

/*
 * An operation in a form that fits any place in any block. At the index i, after an operation of the instruction n, its
 * header (see ir_header) is `base` + i * `stride` + the header that has only `insn` = n.
 */
struct ir_entry {
    uint64_t base;
    uint64_t stride; /* The header that has a 1 for each operand in use, so that operands move with the index. */
    uint64_t constant;
    uint8_t insn_step;       /* Its instruction's index, less that of the operation before it. */
    bool has_large_constant; /* The constant is not in the entry, but follows its number in the block. */
};

/* A zeroed dictionary is empty. Entries never move or change, so one thread may unpack while another packs. */
struct ir_dictionary {
    unsigned count;
    uint16_t slots[2 * IR_DICTIONARY_SIZE];      /* A hash table of entries' numbers, with 0 in a free slot. */
    struct ir_entry entries[IR_DICTIONARY_SIZE]; /* By number. Number 0 is not used. */
};

struct ir_packed;

/* Packs a block's operations into the arena. The dictionary must outlive the result. */
const struct ir_packed *ir_pack(struct ir_dictionary *dictionary, const struct ir_op *ops, unsigned count,
                                struct arena *arena);
/* Unpacks into `ops`, which must have room for the `count` that were packed, and returns it. */
const struct ir_op *ir_unpack(const struct ir_packed *packed, unsigned count, struct ir_op *ops);
