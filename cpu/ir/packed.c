#include "cpu/ir/packed.h"

#include <string.h>

enum {
    NOT_IN_DICTIONARY = 0, /* In place of a number. The whole operation follows. */
    WORDS_IN_OP = sizeof(struct ir_op) / sizeof(uint16_t),
    WORDS_IN_CONSTANT = sizeof(uint64_t) / sizeof(uint16_t),

    /* A constant from this one up follows the number, and its entry has this one. Most are addresses. */
    FIRST_LARGE_CONSTANT = 1 << 8,
};

struct ir_packed {
    const struct ir_op *entries;
    uint16_t words[];
};

static bool has_large_constant(const struct ir_op *op)
{
    return (op->opcode == IR_CONST) & (op->constant >= FIRST_LARGE_CONSTANT);
}

/* Turns an operand into its distance from the operation, and a distance back into an operand. */
static ir_ref reflect(ir_ref operand, unsigned ref)
{
    return (ref - operand) * (operand != IR_NONE);
}

static uint64_t reflected_header(const struct ir_op *op, unsigned ref)
{
    return ir_header_with_operands(op, reflect(op->a, ref), reflect(op->b, ref), reflect(op->c, ref));
}

/* An entry's instruction is counted from that of the operation before. */
static uint64_t header_of_insn(unsigned insn)
{
    return insn * ir_header(&(struct ir_op){ .insn = 1 });
}

static uint16_t look_up(struct ir_dictionary *dictionary, uint64_t header, uint64_t constant)
{
    const uint64_t odd_factor = 0x9e3779b97f4a7c15;
    uint16_t slot = (header + constant * odd_factor) * odd_factor >> 48;

    for (; dictionary->slots[slot] != NOT_IN_DICTIONARY; slot++) {
        const struct ir_op *entry = &dictionary->entries[dictionary->slots[slot]];
        if (ir_header(entry) == header && entry->constant == constant)
            return dictionary->slots[slot];
    }
    if (dictionary->count + 1 < IR_DICTIONARY_SIZE) {
        dictionary->slots[slot] = ++dictionary->count;
        ir_write_op(&dictionary->entries[dictionary->count], header, constant);
    }
    return dictionary->slots[slot];
}

const struct ir_packed *ir_pack(struct ir_dictionary *dictionary, const struct ir_op *ops, unsigned count,
                                struct arena *arena)
{
    uint16_t words[IR_MAX_OPS * (1 + WORDS_IN_OP)], *next = words;

    for (unsigned ref = 0, insn = 0; ref < count; insn = ops[ref++].insn) {
        const struct ir_op *op = &ops[ref];
        bool is_large = has_large_constant(op);
        uint64_t header = reflected_header(op, ref) - header_of_insn(insn);
        uint16_t number = *next++ = look_up(dictionary, header, is_large ? FIRST_LARGE_CONSTANT : op->constant);

        if (number == NOT_IN_DICTIONARY) {
            next = mempcpy(next, op, sizeof *op);
        } else {
            memcpy(next, &op->constant, sizeof op->constant);
            next += is_large * WORDS_IN_CONSTANT;
        }
    }

    size_t size = (next - words) * sizeof *words;
    struct ir_packed *packed = arena_take(arena, sizeof *packed + size);
    packed->entries = dictionary->entries;
    memcpy(packed->words, words, size);
    return packed;
}

const struct ir_op *ir_unpack(const struct ir_packed *packed, unsigned count, struct ir_op *ops)
{
    const uint16_t *next = packed->words;

    for (unsigned ref = 0, insn = 0; ref < count; ref++) {
        uint16_t number = *next++;
        const struct ir_op *entry = &packed->entries[number];

        if (number == NOT_IN_DICTIONARY) {
            memcpy(&ops[ref], next, sizeof *ops);
            next += WORDS_IN_OP;
            insn = ops[ref].insn;
            continue;
        }

        bool is_large = has_large_constant(entry);
        uint64_t constant;
        memcpy(&constant, is_large ? (const void *)next : &entry->constant, sizeof constant);
        next += is_large * WORDS_IN_CONSTANT;
        ir_write_op(&ops[ref], reflected_header(entry, ref) + header_of_insn(insn), constant);
        insn += entry->insn;
    }
    return ops;
}
