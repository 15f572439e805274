/*
 * An idiom is an instruction with particular operands that means more than it does, as `mov lr, pc` announces a call.
 * Code that looks for idioms lists them in a few rows of its own, in the notation of cpu/lift/pattern.h, so that they
 * can be checked against the manual as the decode tables can. Such rows need neither a lifter nor a timing class.
 */
#pragma once

#include <stdatomic.h>

#include "cpu/lift/pattern.h"
#include "support/base/arena.h"

/* The decode_row of an idiom. */
/* clang-format off */
#define IDIOM(name, pattern) { name, pattern, 0, 0 }
/* clang-format on */

enum {
    IDIOMS_MAX_ROWS = 64,
};

/*
 * Skimming tries every instruction of a library, and most match no idiom, so that case takes only four look-ups. Each
 * byte of an instruction gives the set of rows whose fixed bits it agrees with, as a bit for each row. The rows that
 * are in all four sets match.
 */
struct idiom_index {
    uint64_t rows_by_byte[sizeof(uint32_t)][UINT8_MAX + 1]; /* The least significant byte comes first. */
    const struct decode_extractor *extractors[IDIOMS_MAX_ROWS];
    struct arena arena;
};

/* A table of idioms. Define it at file scope, with DECODE_SET_OF_ROWS for its `set`. Any thread may use it. */
struct idioms {
    struct decode_set set;
    _Atomic(struct idiom_index *) index; /* Null until first use, and then kept for the life of the process. */
};

/* Gives the idioms their index, and returns it. It is for idioms_match. */
const struct idiom_index *idioms_make_index(struct idioms *idioms);

/* The rows whose fixed bits the instruction has, as a bit for each row. */
static inline uint64_t idiom_index_rows(const struct idiom_index *index, uint32_t word)
{
    return index->rows_by_byte[0][bits(word, 7, 0)] & index->rows_by_byte[1][bits(word, 15, 8)] &
           index->rows_by_byte[2][bits(word, 23, 16)] & index->rows_by_byte[3][bits(word, 31, 24)];
}

/* A quick test, with no call, for a sweep over much code. If it gives false, idioms_match would give null. */
static inline bool idioms_may_match(struct idioms *idioms, uint32_t word)
{
    const struct idiom_index *index = atomic_load(&idioms->index);
    return !index || idiom_index_rows(index, word) != 0;
}

/* The first row that matches the instruction, or null. A match fills in `fields`, unless that is null. */
static inline const struct decode_row *idioms_match(struct idioms *idioms, uint32_t word, void *fields)
{
    const struct idiom_index *index = atomic_load(&idioms->index);
    if (!index)
        index = idioms_make_index(idioms);

    for (uint64_t rows = idiom_index_rows(index, word); rows != 0; rows &= rows - 1) {
        const struct decode_extractor *extractor = index->extractors[__builtin_ctzll(rows)];
        if (decode_is_excluded(extractor, word))
            continue;
        if (fields)
            decode_extract(extractor, word, fields);
        return extractor->row;
    }
    return NULL;
}
