/*
 * A quick look at code that no symbol or unwind table describes, to see where its functions begin. It tells only the
 * instructions that shape a function from the rest, so it is far faster than decoding, and it may be misled by data.
 */
#pragma once

#include "support/base/bits.h"
#include "support/containers/array.h"

enum skim_kind {
    SKIM_PLAIN,
    SKIM_FILLER,   /* What may lie between functions. */
    SKIM_PROLOGUE, /* It saves the return address. */
    SKIM_LITERAL,  /* It loads data from among the code. */
    SKIM_CALL,
    SKIM_FORK,     /* A conditional branch. */
    SKIM_JUMP,     /* An unconditional branch. */
    SKIM_DISPATCH, /* The jump of a switch statement. */
    SKIM_END,      /* A return, an indirect tail call or a trap. */
};

struct skimmed {
    uint16_t size; /* With any table that follows. */
    uint8_t kind;  /* enum skim_kind */
    uint8_t literal_size;
    int32_t offset; /* From the instruction to its target or literal. */
};

/* A place in an object's code. */
struct skim {
    const uint8_t *bytes;
    size_t left;
    uint64_t address;
    bool big_endian;
    bool may_start_function;

    /* For the 32-bit ARM skimmer's own use. */
    bool is_thumb;
    uint8_t conditional_count; /* The instructions that are left in an IT block. */
};

struct skimmer {
    /* Classifies the instruction at the place. */
    struct skimmed (*look)(struct skim *code);
    /* Whether a linker made the code, to pass a call on. */
    bool (*is_stub)(const struct skim *code);
    /* Null, or gives how far into a function its second entry lies; 0 if it has none. */
    unsigned (*second_entry)(const struct skim *code);
};

extern const struct skimmer a32_skimmer, a64_skimmer, ppc_skimmer;

/* skim_halfword and skim_word read code at an offset from the place, and give 0 past its end. */
static inline uint32_t skim_halfword(const struct skim *code, size_t offset)
{
    if (offset + 2 > code->left)
        return 0;
    return read_uint(code->bytes + offset, 2, code->big_endian);
}

static inline uint32_t skim_word(const struct skim *code, size_t offset)
{
    uint32_t first = skim_halfword(code, offset), second = skim_halfword(code, offset + 2);
    return code->big_endian ? first << 16 | second : second << 16 | first;
}

/* One of the instructions that stubs are made of. */
struct stub_part {
    uint32_t mask, value;
    bool is_last;
};

/* Whether the words at the offset are all such parts, up to a last one. */
bool skim_is_made_of(const struct skim *code, size_t offset, const struct stub_part *parts, size_t count);
