/*
 * Reads Go's table of functions, .gopclntab. The layouts are those of `pcHeader`, `moduledata`, `functab` and `_func`
 * in Go's runtime package.
 */
#include "loader/functions/go_table.h"

#include <elf.h>

#include "support/bytes/reader.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1

/* The indices of the pointer-sized words that follow the first eight bytes of `pcHeader`. */
enum {
    FUNCTION_COUNT,
    FILE_COUNT,
    TEXT_START,
    NAMES_OFFSET,
    UNITS_OFFSET,
    FILES_OFFSET,
    VALUES_OFFSET,
    FUNCTIONS_OFFSET,
    HEADER_WORDS,
};

enum {
    /* The index of `text` among the words of `moduledata`: after a pointer, six slices and three addresses. */
    MODULE_TEXT_WORD = 22,
};

/* A reader of a section's bytes, which is empty if the file has no such section. */
static struct reader section_reader(const struct image *image, const char *name)
{
    const struct image_section *section = image_section_named(image, name);
    const uint8_t *bytes = section ? image_bytes_at(image, section->address, section->size) : NULL;

    return (struct reader){ .next = bytes, .left = bytes ? section->size : 0 };
}

static uint32_t read_uint32(const struct image *image, struct reader *reader)
{
    return reader_uint(reader, sizeof(uint32_t), image->guest.big_endian);
}

static uint64_t read_word(const struct image *image, struct reader *reader)
{
    return reader_uint(reader, image->guest.arch->word_size, image->guest.big_endian);
}

/* From Go 1.26 on, the header has 0 for the start of the code, and only the module's record gives it. */
static uint64_t text_start_of_module(const struct image *image)
{
    uint64_t offset = (uint64_t)MODULE_TEXT_WORD * image->guest.arch->word_size;
    struct reader text = reader_from(section_reader(image, ".go.module"), offset);

    return read_word(image, &text);
}

void go_table_read_symbols(struct image *image)
{
    struct reader table = section_reader(image, ".gopclntab");
    /* In a position-independent program the section may have a longer name. */
    if (table.left == 0)
        table = section_reader(image, ".data.rel.ro.gopclntab");

    struct reader reader = table;
    uint32_t magic = read_uint32(image, &reader);
    uint64_t header[HEADER_WORDS];

    read_uint32(image, &reader); /* Padding, and the sizes of an instruction and a pointer. */
    for (unsigned i = 0; i < HEADER_WORDS; i++)
        header[i] = read_word(image, &reader);
    if (reader.failed || (magic != MAGIC_1_18 && magic != MAGIC_1_20))
        return;

    uint64_t text_start = header[TEXT_START] != 0 ? header[TEXT_START] : text_start_of_module(image);
    if (text_start == 0)
        return;

    /*
     * `functab` has two 32-bit numbers for each function: its start, and the offset of its `_func`. The second field of
     * that is the offset of the name. A function ends where the next starts, and one more start closes the table.
     */
    const struct reader functions = reader_from(table, header[FUNCTIONS_OFFSET]),
                        names = reader_from(table, header[NAMES_OFFSET]);
    reader = functions;
    uint32_t start = read_uint32(image, &reader);
    for (uint64_t i = 0; i < header[FUNCTION_COUNT]; i++) {
        struct reader record = reader_from(functions, read_uint32(image, &reader) + sizeof(uint32_t));
        struct reader text = reader_from(names, read_uint32(image, &record));
        const char *name = reader_string(&text);
        uint32_t end = read_uint32(image, &reader);
        if (reader.failed || record.failed || text.failed || name[0] == '\0' || end < start)
            return;

        *ARRAY_PUSH(&image->symbols) = (struct image_symbol){
            .name = name,
            .address = text_start + start,
            .size = end - start,
            .is_typed = true,
            .binding = STB_GLOBAL,
        };
        start = end;
    }
}
