/*
 * Parses the patterns of decode tables, and matches instructions against them.
 *
 * The set's index bits choose a short list of the rows that can match, and those are tried in order. A program uses few
 * of the rows, so each list is made, and each row's fields are parsed, only when it is first needed.
 */
#include "cpu/lift/decode.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "support/base/alloc.h"
#include "support/base/arena.h"
#include "support/containers/array.h"

enum {
    MAX_INDEX_RUNS = 6,
};

/* A struct decode_piece in compact form, since the host's caches are usually cold when a block is lifted. */
struct extraction {
    uint32_t value;
    uint16_t offset; /* Of its field. */
    uint8_t low, width, shift;
    bool is_signed, has_exclusion;
};

/* How to take a row's fields out of an instruction. */
struct extractor {
    const struct decode_row *row;
    unsigned count;
    struct extraction pieces[];
};

struct entry {
    const struct decode_row *row;
    uint32_t mask, match;
    const struct extractor *extractor; /* Null until the row is first matched. */
};

/*
 * A row that an instruction with certain index bits can match. A list of candidates ends with one that has no entry and
 * a mask of 0, so that it matches everything.
 */
struct candidate {
    uint32_t mask, match;
    struct entry *entry;
    const struct extractor *extractor;
};

/* Adjacent index bits. */
struct index_run {
    uint32_t mask;
    unsigned shift; /* How far right they move to reach their place in the index. */
};

struct decoder {
    const struct decode_set *set;
    struct index_run runs[MAX_INDEX_RUNS];
    struct candidate **buckets; /* By index. Each is filled in at first use. */
    ARRAY(struct entry) entries;
    struct arena arena;
};

static _Noreturn void malformed(const struct decode_row *row, const char *problem)
{
    fprintf(stderr, "sim: the decode row %s %s: %s\n", row->name, problem, row->pattern);
    abort();
}

static const struct decode_field *find_field(const struct decode_set *set, const char *name, size_t length)
{
    for (const struct decode_field *field = set->fields; field->name; field++) {
        if (strncmp(field->name, name, length) == 0 && field->name[length] == '\0')
            return field;
    }
    return NULL;
}

static bool accept(const char **text, const char *word)
{
    size_t length = strlen(word);
    if (strncmp(*text, word, length) != 0)
        return false;
    *text += length;
    return true;
}

static int32_t parse_number(const char **text)
{
    char *end;
    long value = strtol(*text, &end, 10);
    *text = end;
    return (int32_t)value;
}

/* Parses what follows a field's name in a pattern. */
static struct decode_piece parse_piece(const char **text)
{
    struct decode_piece piece = { 0 };

    if (accept(text, "=")) {
        piece.value = parse_number(text);
        return piece;
    }
    accept(text, ":");
    piece.is_signed = accept(text, "s");
    piece.width = parse_number(text);
    piece.has_exclusion = accept(text, "!=");
    if (piece.has_exclusion)
        piece.value = parse_number(text);
    if (accept(text, "<<"))
        piece.shift = parse_number(text);
    return piece;
}

static void parse_pattern(const struct decode_set *set, const struct decode_row *row, bool find_fields,
                          struct decode_encoding *encoding)
{
    int bits_left = set->width;
    encoding->row = row;
    encoding->mask = encoding->match = encoding->piece_count = 0;

    for (const char *text = row->pattern; *text;) {
        if (accept(&text, " "))
            continue;

        size_t length = strcspn(text, " :=");
        if (text[length] == ' ' || text[length] == '\0') {
            for (; length > 0; length--, text++) {
                if (!strchr("01x", *text) || --bits_left < 0)
                    malformed(row, "has an unexpected character or too many bits");
                encoding->mask |= (uint32_t)(*text != 'x') << bits_left;
                encoding->match |= (uint32_t)(*text == '1') << bits_left;
            }
            continue;
        }

        const struct decode_field *field = find_fields ? find_field(set, text, length) : NULL;
        if ((find_fields && !field) || encoding->piece_count == DECODE_MAX_PIECES)
            malformed(row, "has an unknown field or too many");
        text += length;

        struct decode_piece piece = parse_piece(&text);
        bits_left -= piece.width;
        piece.field = field;
        piece.low = bits_left;
        encoding->pieces[encoding->piece_count++] = piece;
    }
    if (bits_left != 0)
        malformed(row, "has the wrong number of bits");
}

void decode_parse(const struct decode_set *set, const struct decode_row *row, struct decode_encoding *encoding)
{
    parse_pattern(set, row, true, encoding);
}

static void find_index_runs(struct decoder *decoder)
{
    unsigned width = 0;
    struct index_run *run = decoder->runs;

    for (uint32_t rest = decoder->set->index_bits; rest; run++) {
        assert(run < decoder->runs + MAX_INDEX_RUNS);
        unsigned low = __builtin_ctz(rest), length = __builtin_ctzll(~(uint64_t)rest >> low);
        *run = (struct index_run){ low_mask(length) << low, low - width };
        width += length;
        rest &= ~run->mask;
    }
}

struct decoder *decoder_create(const struct decode_set *set)
{
    struct decoder *decoder = NEW(struct decoder);
    decoder->set = set;
    decoder->buckets = ARENA_NEW(&decoder->arena, struct candidate *, (size_t)1 << __builtin_popcount(set->index_bits));
    find_index_runs(decoder);

    for (const struct decode_table *const *table = set->tables; *table; table++) {
        for (size_t i = 0; i < (*table)->count; i++) {
            const void *row = (const char *)(*table)->rows + i * (*table)->row_size;
            struct decode_encoding encoding;
            parse_pattern(set, row, false, &encoding);
            *ARRAY_PUSH(&decoder->entries) = (struct entry){ row, encoding.mask, encoding.match, NULL };
        }
    }
    return decoder;
}

void decoder_destroy(struct decoder *decoder)
{
    if (!decoder)
        return;
    ARRAY_FREE(&decoder->entries);
    arena_free(&decoder->arena);
    free(decoder);
}

size_t decoder_row_count(const struct decoder *decoder)
{
    return decoder->entries.count;
}

const struct decode_row *decoder_row(const struct decoder *decoder, size_t index)
{
    return decoder->entries.items[index].row;
}

static bool may_match(const struct decoder *decoder, const struct entry *entry, uint32_t word)
{
    return ((word ^ entry->match) & entry->mask & decoder->set->index_bits) == 0;
}

static struct candidate *list_candidates(struct decoder *decoder, uint32_t word)
{
    size_t count = 0;

    ARRAY_FOR_EACH (entry, &decoder->entries)
        count += may_match(decoder, entry, word);

    struct candidate *list = ARENA_NEW(&decoder->arena, struct candidate, count + 1), *next = list;
    ARRAY_FOR_EACH (entry, &decoder->entries) {
        if (may_match(decoder, entry, word))
            *next++ = (struct candidate){ entry->mask, entry->match, entry, entry->extractor };
    }
    return list;
}

static struct candidate *find_candidates(struct decoder *decoder, uint32_t word)
{
    size_t index = 0;

    for (unsigned i = 0; i < MAX_INDEX_RUNS; i++)
        index |= (word & decoder->runs[i].mask) >> decoder->runs[i].shift;
    if (!decoder->buckets[index])
        decoder->buckets[index] = list_candidates(decoder, word);
    return decoder->buckets[index];
}

static const struct extractor *make_extractor(struct decoder *decoder, const struct decode_row *row)
{
    struct decode_encoding encoding;
    decode_parse(decoder->set, row, &encoding);

    struct extractor *extractor =
        arena_take(&decoder->arena, sizeof *extractor + encoding.piece_count * sizeof *extractor->pieces);
    extractor->row = row;
    extractor->count = encoding.piece_count;
    for (unsigned i = 0; i < extractor->count; i++) {
        const struct decode_piece *piece = &encoding.pieces[i];
        extractor->pieces[i] = (struct extraction){
            piece->value, piece->field->offset, piece->low,           piece->width,
            piece->shift, piece->is_signed,     piece->has_exclusion,
        };
    }
    return extractor;
}

/* Fills in `fields`, unless that is null. Gives false if a field has the value that the row excludes. */
static bool extract_fields(const struct extractor *extractor, uint32_t word, uint8_t *fields)
{
    for (const struct extraction *piece = extractor->pieces; piece < extractor->pieces + extractor->count; piece++) {
        uint32_t value = ((uint64_t)word >> piece->low) & (((uint64_t)1 << piece->width) - 1);
        if (piece->has_exclusion && value == piece->value)
            return false;
        if (!fields)
            continue;

        uint32_t *field = (uint32_t *)(fields + piece->offset);
        if (piece->width == 0)
            *field = piece->value;
        else if (piece->is_signed)
            *field = (uint32_t)sign_extend(value, piece->width) << piece->shift;
        else
            *field = ((uint64_t)*field << piece->width | value) << piece->shift;
    }
    return true;
}

const struct decode_row *decoder_match(struct decoder *decoder, uint32_t word, void *fields)
{
    for (struct candidate *candidate = find_candidates(decoder, word);; candidate++) {
        if ((word & candidate->mask) != candidate->match)
            continue;

        struct entry *entry = candidate->entry;
        if (!entry)
            return NULL;
        if (!candidate->extractor)
            candidate->extractor = entry->extractor =
                entry->extractor ? entry->extractor : make_extractor(decoder, entry->row);
        if (fields)
            memset(fields, 0, decoder->set->fields_size);
        if (extract_fields(candidate->extractor, word, fields))
            return candidate->extractor->row;
    }
}
