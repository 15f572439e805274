/* Reads the records JIT_CODE_LOAD and JIT_CODE_MOVE, and skips the others. Variables have the specification's names. */
#include "loader/generated/jitdump.h"

#include "support/base/alloc.h"
#include "support/bytes/reader.h"

enum {
    MAGIC = 0x4a695444, /* "JiTD", in the byte order of the file. */
    PREFIX_SIZE = 12,   /* Enough of the file's header, or of a record, to know its size. */
    RECORD_HEADER_SIZE = 16,

    RECORD_TOTAL_SIZE_OFFSET = 4, /* Where `total_size` lies in a record's header, after `id`. */
    FILE_TOTAL_SIZE_OFFSET = 8,   /* Where `total_size` lies in the file's header, after `magic` and `version`. */
    JIT_CODE_LOAD = 0,
    JIT_CODE_MOVE = 1,
};

static void skip_to_addresses(struct reader *record)
{
    /* The header, pid, tid and vma. */
    reader_take(record, RECORD_HEADER_SIZE + 2 * sizeof(uint32_t) + sizeof(uint64_t));
}

static void read_load(struct jitdump *dump, struct reader record, code_name_list *names)
{
    skip_to_addresses(&record);
    uint64_t code_addr = reader_uint(&record, 8, dump->big_endian);
    uint64_t code_size = reader_uint(&record, 8, dump->big_endian);
    uint64_t code_index = reader_uint(&record, 8, dump->big_endian);
    const char *name = reader_string(&record);
    const uint8_t *code = reader_take(&record, code_size).next;

    if (record.failed)
        return;
    map_put_pointer(&dump->by_index, code_index, *ARRAY_PUSH(&dump->names) = alloc_string(name));
    code_names_add(names, code_addr, code_size,
                   (struct code_name){ .text = name, .length = strlen(name), .bytes = code });
}

static void read_move(struct jitdump *dump, struct reader record, code_name_list *names)
{
    skip_to_addresses(&record);
    reader_take(&record, sizeof(uint64_t)); /* old_code_addr */
    uint64_t new_code_addr = reader_uint(&record, 8, dump->big_endian);
    uint64_t code_size = reader_uint(&record, 8, dump->big_endian);
    const char *name = map_get_pointer(&dump->by_index, reader_uint(&record, 8, dump->big_endian));

    if (!record.failed && name)
        code_names_add(names, new_code_addr, code_size, (struct code_name){ .text = name, .length = strlen(name) });
}

/*
 * The size of the file's header, or of the record, that starts at `prefix`. Damage gives less than RECORD_HEADER_SIZE.
 */
static uint64_t next_size(struct jitdump *dump, const uint8_t *prefix)
{
    if (dump->has_header)
        return read_uint(prefix + RECORD_TOTAL_SIZE_OFFSET, 4, dump->big_endian);
    dump->big_endian = read_uint(prefix, 4, true) == MAGIC;
    return read_uint(prefix, 4, dump->big_endian) == MAGIC
               ? read_uint(prefix + FILE_TOTAL_SIZE_OFFSET, 4, dump->big_endian)
               : 0;
}

size_t jitdump_read(struct jitdump *dump, const uint8_t *bytes, size_t size, code_name_list *names)
{
    struct reader rest = { .next = bytes, .left = size };

    while (!dump->is_damaged && rest.left >= PREFIX_SIZE) {
        uint64_t id = read_uint(rest.next, 4, dump->big_endian), total_size = next_size(dump, rest.next);
        dump->is_damaged = total_size < RECORD_HEADER_SIZE;
        if (total_size > rest.left)
            break;

        struct reader record = reader_take(&rest, total_size);
        if (dump->has_header && id == JIT_CODE_LOAD)
            read_load(dump, record, names);
        else if (dump->has_header && id == JIT_CODE_MOVE)
            read_move(dump, record, names);
        dump->has_header = true;
    }
    return dump->is_damaged ? size : size - rest.left;
}

void jitdump_free(struct jitdump *dump)
{
    owned_texts_free(&dump->names);
    map_free(&dump->by_index);
}
