/* Packs operations into numbers in a dictionary, and unpacks them. packed.h shows the form. */
#include "cpu/ir/packed.h"

#include <string.h>

enum {
    NOT_IN_DICTIONARY = 0, /* Stands for an entry's number once the dictionary is full. The whole operation follows. */
    WORDS_IN_OP = sizeof(struct ir_op) / sizeof(uint16_t),
    WORDS_IN_CONSTANT = sizeof(uint64_t) / sizeof(uint16_t),
    FIRST_LARGE_CONSTANT = 1 << 8, /* Larger constants are mostly addresses, which would fill the dictionary. */
};

struct ir_packed {
    const struct ir_entry *entries;
    uint16_t words[];
};

static uint64_t header_of_insn(unsigned insn)
{
    return insn * ir_header(&(struct ir_op){ .insn = 1 });
}

/* The entry for the operation at index `ref`, after one of the instruction `insn_before`. It undoes ir_unpack's sum. */
static struct ir_entry entry_for(const struct ir_op *op, unsigned ref, unsigned insn_before)
{
    uint64_t stride = (op->a != IR_NONE) * ir_header(&(struct ir_op){ .a = 1 }) +
                      (op->b != IR_NONE) * ir_header(&(struct ir_op){ .b = 1 }) +
                      (op->c != IR_NONE) * ir_header(&(struct ir_op){ .c = 1 });
    bool is_large = (op->opcode == IR_CONST) & (op->constant >= FIRST_LARGE_CONSTANT);

    return (struct ir_entry){
        .base = ir_header(op) - ref * stride - header_of_insn(insn_before),
        .stride = stride,
        .constant = op->constant * !is_large,
        .insn_step = op->insn - insn_before,
        .has_large_constant = is_large,
    };
}

/* `insn_step` is not compared, since `base` already holds it in the header's `insn`. */
static bool is_same_entry(const struct ir_entry *a, const struct ir_entry *b)
{
    return a->base == b->base && a->stride == b->stride && a->constant == b->constant &&
           a->has_large_constant == b->has_large_constant;
}

_Static_assert(2 * IR_DICTIONARY_SIZE == UINT16_MAX + 1, "a 16-bit index wraps around at the end of the hash table");

/* Where the search for an entry starts: the top 16 bits of a multiplicative hash. */
static uint16_t home_slot(struct ir_entry entry)
{
    const uint64_t odd_factor = 0x9e3779b97f4a7c15;
    return (entry.base + entry.has_large_constant + entry.constant * odd_factor) * odd_factor >> 48;
}

/* The entry's number. A new entry is added if there is room, and otherwise gives NOT_IN_DICTIONARY. */
static uint16_t look_up(struct ir_dictionary *dictionary, struct ir_entry entry, uint16_t slot)
{
    for (; dictionary->slots[slot] != NOT_IN_DICTIONARY; slot++) {
        if (is_same_entry(&dictionary->entries[dictionary->slots[slot]], &entry))
            return dictionary->slots[slot];
    }
    if (dictionary->count + 1 < IR_DICTIONARY_SIZE) {
        dictionary->slots[slot] = ++dictionary->count;
        dictionary->entries[dictionary->count] = entry;
    }
    return dictionary->slots[slot];
}

const struct ir_packed *ir_pack(struct ir_dictionary *dictionary, const struct ir_op *ops, unsigned count,
                                struct arena *arena)
{
    uint16_t words[IR_MAX_OPS * (1 + WORDS_IN_OP)], *next = words, slots[IR_MAX_OPS];
    struct ir_entry entries[IR_MAX_OPS];

    /* Running the guest has pushed the dictionary out of the host's caches. This pass lets the misses overlap. */
    for (unsigned ref = 0, insn = 0; ref < count; insn = ops[ref++].insn) {
        entries[ref] = entry_for(&ops[ref], ref, insn);
        slots[ref] = home_slot(entries[ref]);
        __builtin_prefetch(&dictionary->entries[dictionary->slots[slots[ref]]]);
    }
    for (unsigned ref = 0; ref < count; ref++) {
        struct ir_entry entry = entries[ref];
        uint16_t number = *next++ = look_up(dictionary, entry, slots[ref]);

        if (number == NOT_IN_DICTIONARY) {
            next = mempcpy(next, &ops[ref], sizeof *ops);
        } else {
            /*
             * The constant is always written, to spare the host a branch. Unless it is large, the next entry overwrites
             * it.
             */
            memcpy(next, &ops[ref].constant, sizeof entry.constant);
            next += entry.has_large_constant * WORDS_IN_CONSTANT;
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
    const struct ir_entry *entries = packed->entries;
    const uint16_t *next = packed->words;
    uint8_t insn = 0;

    for (unsigned ref = 0; ref < count; ref++) {
        uint16_t number = *next++;
        const struct ir_entry *entry = &entries[number];
        uint64_t constant;

        if (number == NOT_IN_DICTIONARY) {
            memcpy(&ops[ref], next, sizeof *ops);
            next += WORDS_IN_OP;
            insn = ops[ref].insn;
            continue;
        }
        memcpy(&constant, entry->has_large_constant ? (const void *)next : &entry->constant, sizeof constant);
        next += entry->has_large_constant * WORDS_IN_CONSTANT;
        ir_write_op(&ops[ref], entry->base + ref * entry->stride + header_of_insn(insn), constant);
        insn += entry->insn_step;
    }
    return ops;
}
