/*
 * Decoding from tables that read like the manual. A row's pattern lists the encoding from its most significant bit:
 *
 *     0110      bits that must match             x         a bit that is ignored
 *     Rd:4      a field of 4 bits                imm:s8    one that is sign-extended
 *     Rn:4!=15  one that must not have a value   imm:8<<2  one followed by two zero bits
 *     U=1       a field that this encoding implies; it takes no bits, and the value is decimal
 *
 * A name that appears again continues its field with less significant bits. Fields that a row does not name are 0.
 * The first row that matches wins, so a special case stands above the row that it is cut from.
 */
#pragma once

#include "support/base/bits.h"

/* One encoding in a table. It is the first member of each architecture's own row, which adds the lifter. */
struct decode_row {
    const char *name;
    const char *pattern;
    uint8_t timing_class; /* enum timing_class */
    uint8_t feature;      /* What a core needs for it; 0 for none. */
};

struct decode_table {
    const void *rows;
    size_t count;
    size_t row_size;
};

#define DECODE_TABLE(rows)                                          \
    {                                                               \
        (rows), sizeof(rows) / sizeof((rows)[0]), sizeof((rows)[0]) \
    }

/* Where a field goes: an int32_t member of the architecture's struct of fields. */
struct decode_field {
    const char *name;
    size_t offset;
};

/* All encodings of one width in one state of the processor, such as the 16-bit Thumb ones. */
struct decode_set {
    const char *name;
    unsigned width;                           /* In bits. */
    uint32_t index_bits;                      /* Up to 12 bits that tell most rows apart. Only speed depends on them. */
    const struct decode_table *const *tables; /* In order of priority, ending with a null pointer. */
    const struct decode_field *fields;        /* Ending with a null name. */
    size_t fields_size;
};

enum {
    DECODE_MAX_PIECES = 16,
};

/* One word of a pattern that names a field. */
struct decode_piece {
    const struct decode_field *field;
    uint8_t low, width; /* The width is 0 for an implied value. */
    uint8_t shift;
    bool is_signed;
    bool has_exclusion;
    int32_t value; /* The value that the row implies, or that it excludes. */
};

/* A row with its pattern parsed. */
struct decode_encoding {
    const struct decode_row *row;
    uint32_t mask, match;
    unsigned piece_count;
    struct decode_piece pieces[DECODE_MAX_PIECES];
};

/* Aborts with the row's name if the pattern is malformed, which is a mistake in the table. */
void decode_parse(const struct decode_set *set, const struct decode_row *row, struct decode_encoding *encoding);

/* Matches instructions against one decode set. */
struct decoder;

struct decoder *decoder_create(const struct decode_set *set);
void decoder_destroy(struct decoder *decoder);

size_t decoder_row_count(const struct decoder *decoder);
const struct decode_row *decoder_row(const struct decoder *decoder, size_t index);

/* The row for an instruction, or null. Fills in `fields`, the architecture's struct, unless that is null. */
const struct decode_row *decoder_match(struct decoder *decoder, uint32_t word, void *fields);
