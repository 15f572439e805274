/* The formats are in the Linux Standard Base ("Exception Frames") and the Exception Handling ABI for Arm. */
#include "loader/elf/unwind_tables.h"

#include <string.h>

#include "loader/elf/sections.h"
#include "support/base/alloc.h"
#include "support/bytes/reader.h"
#include "support/containers/sort.h"

/* Parts of a pointer's encoding. */
enum {
    POINTER_PLAIN = 0x00, /* An absolute one, of the word size. */
    POINTER_WIDTH = 0x07,
    POINTER_SIGNED = 0x08,
    POINTER_BASE = 0x70,
    POINTER_FROM_PC = 0x10,
    POINTER_UNKNOWN = 0xff,
};

enum {
    INDEX_ENTRY_SIZE = 8,
    INDEX_CANNOT_UNWIND = 1,
    INDEX_INLINE_BIT = 31, /* Set if the entry holds its own instructions, and points to no data. */
};

/* A table, as it lies in the object's memory. */
struct table {
    const struct image *image;
    struct reader whole;
    uint64_t address;
};

static struct table table_at(const struct image *image, uint64_t address, uint64_t size)
{
    const uint8_t *bytes = image_bytes_at(image, address, size);
    return (struct table){ image, { .next = bytes, .left = bytes ? size : 0 }, address };
}

/* For a file that has lost its section headers too. */
static struct table table_in_segment(const struct image *image, unsigned type)
{
    GElf_Phdr header;

    for (int i = 0; gelf_getphdr(image->elf, i, &header); i++) {
        if (header.p_type == type)
            return table_at(image, header.p_vaddr, header.p_filesz);
    }
    return (struct table){ .image = image };
}

static uint64_t address_of(const struct table *table, const struct reader *reader)
{
    return table->address + (reader->next - table->whole.next);
}

static uint32_t read_word(const struct table *table, struct reader *reader)
{
    return reader_uint(reader, sizeof(uint32_t), table->image->guest.big_endian);
}

static uint64_t read_pointer(const struct table *table, struct reader *reader, unsigned encoding)
{
    const struct guest *guest = &table->image->guest;
    const size_t sizes[POINTER_WIDTH + 1] = { guest->arch->word_size, 0, 2, 4, 8 };
    size_t size = sizes[encoding & POINTER_WIDTH];
    unsigned base = encoding & POINTER_BASE;

    if (reader->failed || size == 0 || (base != 0 && base != POINTER_FROM_PC)) {
        reader_fail(reader);
        return 0;
    }
    uint64_t origin = base == POINTER_FROM_PC ? address_of(table, reader) : 0;
    uint64_t value = reader_uint(reader, size, guest->big_endian);
    return origin + (encoding & POINTER_SIGNED ? (uint64_t)sign_extend(value, 8 * size) : value);
}

/* How the entries that share a common one (a CIE) encode their addresses. */
static unsigned read_address_encoding(const struct table *table, uint64_t offset)
{
    struct reader rest = table->whole;
    reader_take(&rest, offset);

    struct reader entry = reader_take(&rest, read_word(table, &rest));
    read_word(table, &entry); /* The 0 that marks it as a common entry. */
    unsigned version = reader_uint(&entry, 1, false);
    const char *augmentation = reader_string(&entry);
    if (entry.failed || augmentation[0] != 'z')
        return entry.failed ? POINTER_UNKNOWN : POINTER_PLAIN;

    reader_uleb128(&entry); /* The alignment factors of code and of data. */
    reader_uleb128(&entry);
    if (version == 1) /* The column of the return address. */
        reader_uint(&entry, 1, false);
    else
        reader_uleb128(&entry);
    reader_uleb128(&entry); /* The length of what the letters describe. */

    /* Each letter has an encoding: L of the language's data, P of the personality routine, and R of addresses. */
    for (const char *letter = augmentation + 1; *letter != '\0' && strchr("LPR", *letter); letter++) {
        unsigned encoding = reader_uint(&entry, 1, false);
        if (*letter == 'R')
            return entry.failed ? POINTER_UNKNOWN : encoding;
        if (*letter == 'P')
            read_pointer(table, &entry, encoding);
    }
    return POINTER_PLAIN;
}

static void read_frames(const struct table *table, extent_list *extents)
{
    struct reader rest = table->whole;
    uint64_t known_common = UINT64_MAX;
    unsigned encoding = POINTER_UNKNOWN;

    for (uint32_t length; (length = read_word(table, &rest)) != 0;) {
        uint64_t offset = table->whole.left - rest.left;
        struct reader entry = reader_take(&rest, length);
        uint32_t back_to_common = read_word(table, &entry);
        if (back_to_common == 0)
            continue;

        if (offset - back_to_common != known_common) {
            known_common = offset - back_to_common;
            encoding = read_address_encoding(table, known_common);
        }
        uint64_t start = read_pointer(table, &entry, encoding) & table->image->guest.arch->address_mask;
        uint64_t size = read_pointer(table, &entry, encoding & POINTER_WIDTH);
        if (!entry.failed && start + size > start)
            *ARRAY_PUSH(extents) = (struct extent){ start, start + size };
    }
}

static struct table find_frames(const struct image *image)
{
    GElf_Shdr section;
    if (section_named(image->elf, ".eh_frame", &section))
        return table_at(image, section.sh_addr, section.sh_size);

    /* .eh_frame_hdr has a version, three encodings and the table's address. The table ends with a zero. */
    struct table header = table_in_segment(image, PT_GNU_EH_FRAME);
    struct reader reader = header.whole;
    unsigned encoding = bits(reader_uint(&reader, 4, false), 15, 8);
    uint64_t address = read_pointer(&header, &reader, encoding);
    struct table frames = table_at(image, address, 1);

    frames.whole.left = reader.failed || !frames.whole.next ? 0 : image->bytes + image->size - frames.whole.next;
    return frames;
}

/* Linkers merge neighbours that unwind alike, so only an entry with data of its own is surely one function. */
static void read_index(const struct table *table, extent_list *extents)
{
    bool is_one_function = false;

    for (struct reader rest = table->whole; rest.left >= INDEX_ENTRY_SIZE;) {
        uint64_t place = address_of(table, &rest);
        uint64_t start = (place + sign_extend(read_word(table, &rest), 31)) & table->image->guest.arch->address_mask;
        uint32_t how = read_word(table, &rest);

        if (is_one_function && start > extents->items[extents->count - 1].start)
            extents->items[extents->count - 1].end = start;
        *ARRAY_PUSH(extents) = (struct extent){ start, start };
        is_one_function = how != INDEX_CANNOT_UNWIND && !bit(how, INDEX_INLINE_BIT);
    }
}

/* Of several with one start, only the longest is kept. */
static extent_list sorted(const extent_list *extents)
{
    struct sort_item *order = alloc_resize(NULL, extents->count, sizeof *order);
    extent_list result = { 0 };
    struct extent *last = NULL;

    for (size_t i = 0; i < extents->count; i++)
        order[i] = (struct sort_item){ extents->items[i].start, &extents->items[i] };
    sort_by_key(order, extents->count);
    for (size_t i = 0; i < extents->count; i++) {
        const struct extent *extent = order[i].item;
        if (!last || last->start != extent->start)
            last = ARRAY_PUSH(&result);
        *last = (struct extent){ extent->start, MAX(last->end, extent->end) };
    }
    free(order);
    return result;
}

extent_list unwind_tables_read(const struct image *image)
{
    extent_list extents = { 0 };
    struct table frames = find_frames(image);

    read_frames(&frames, &extents);
    if (image->machine == IMAGE_ARM) {
        struct table index = table_in_segment(image, PT_ARM_EXIDX);
        read_index(&index, &extents);
    }

    extent_list result = sorted(&extents);
    ARRAY_FREE(&extents);
    return result;
}
