/* Reads the header of a DWARF 5 line table, as far as its table of files. */
#include "loader/dwarf/line_digests.h"

#include <dwarf.h>

struct line_header {
    struct reader in;
    size_t offset_size;
};

/*
 * Skips one field, and gives its bytes if it has a fixed size. It knows the forms that these tables have in a linked
 * program.
 */
static struct reader take_field(struct line_header *header, uint64_t form)
{
    struct reader *in = &header->in;

    switch (form) {
    case DW_FORM_data1:
        return reader_take(in, 1);
    case DW_FORM_data2:
        return reader_take(in, 2);
    case DW_FORM_data4:
        return reader_take(in, 4);
    case DW_FORM_data8:
        return reader_take(in, 8);
    case DW_FORM_data16:
        return reader_take(in, 16);
    case DW_FORM_strp:
    case DW_FORM_line_strp:
        return reader_take(in, header->offset_size);
    case DW_FORM_block:
        return reader_take(in, reader_uleb128(in));
    case DW_FORM_udata:
        reader_uleb128(in);
        break;
    case DW_FORM_string:
        reader_string(in);
        break;
    default:
        reader_fail(in);
    }
    return (struct reader){ 0 };
}

/* Reads a table of directories or files. It starts with the content type and the form of each of its columns. */
static digest_list read_table(struct line_header *header)
{
    uint64_t column_count = reader_uint(&header->in, 1, false);
    struct reader columns = header->in;
    digest_list digests = { 0 };

    for (uint64_t i = 0; i < 2 * column_count; i++)
        reader_uleb128(&header->in);
    for (uint64_t left = reader_uleb128(&header->in); left > 0 && column_count > 0 && !header->in.failed; left--) {
        struct source_digest *digest = ARRAY_PUSH(&digests);
        struct reader column = columns;
        for (uint64_t i = 0; i < column_count; i++) {
            uint64_t content = reader_uleb128(&column);
            struct reader field = take_field(header, reader_uleb128(&column));
            if (content == DW_LNCT_MD5 && field.left == sizeof digest->bytes)
                memcpy(digest->bytes, field.next, sizeof digest->bytes);
        }
    }
    return digests;
}

digest_list line_digests_read(const struct dwarf_file *file, Dwarf_Die *unit)
{
    struct line_header header = {
        .in = reader_from(file->sections[DEBUG_LINE], dwarf_file_offset(file, unit, DW_AT_stmt_list)),
        .offset_size = 4,
    };
    struct reader *in = &header.in;

    if (reader_uint(in, 4, file->big_endian) == DWARF3_LENGTH_64_BIT) {
        header.offset_size = 8;
        reader_take(in, header.offset_size);
    }
    /* The table's version comes next. Only DWARF 5 has digests. */
    if (reader_uint(in, 2, file->big_endian) != 5)
        return (digest_list){ 0 };
    reader_take(in, 2);                             /* address_size and segment_selector_size */
    reader_take(in, header.offset_size);            /* header_length */
    reader_take(in, 5);                             /* From minimum_instruction_length to line_range. */
    reader_take(in, reader_uint(in, 1, false) - 1); /* opcode_base and standard_opcode_lengths */

    /* The directories have no digests, and are read only to reach the files. */
    digest_list directories = read_table(&header);
    ARRAY_FREE(&directories);
    return read_table(&header);
}
