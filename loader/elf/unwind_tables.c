/*
 * .eh_frame has a frame description entry (FDE) for each function, which starts with the function's address and size.
 * How those are encoded is said by a common information entry (CIE), which many FDEs share. libdw finds the entries and
 * their fields, but leaves encoded pointers to its caller. The Linux Standard Base defines the format, under "Exception
 * Frames".
 *
 * .ARM.exidx is a sorted list of functions' starts. The Exception Handling ABI for the Arm Architecture defines it.
 */
#include "loader/elf/unwind_tables.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>
#include <sys/mman.h>

#include "support/base/alloc.h"
#include "support/bytes/reader.h"
#include "support/containers/sort.h"

/* A pointer's encoding is a sum of DW_EH_PE_ constants. These masks take it apart. */
enum {
    ENCODING_SIZE_MASK = 0x07,
    ENCODING_BASE_MASK = 0x70,
};

enum {
    LONGEST_CIE_FIELD = 9, /* What one letter of an augmentation string can stand for: an encoding and a pointer. */
};

enum {
    EXIDX_ENTRY_SIZE = 8,
    EXIDX_OFFSET_BITS = 31, /* The width of the signed offset from an entry to its function. */
    EXIDX_CANTUNWIND = 1,
    EXIDX_INLINE_BIT = 31, /* Set if the entry holds its own unwinding instructions, and points to no data. */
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

/* Finds a table by its program header, which even a file without section headers has. */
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

/* In bytes; 0 for the encodings that no toolchain uses for our machines. */
static size_t pointer_size(const struct guest *guest, unsigned encoding)
{
    switch (encoding & ENCODING_SIZE_MASK) {
    case DW_EH_PE_absptr:
        return guest->arch->word_size;
    case DW_EH_PE_udata2:
        return 2;
    case DW_EH_PE_udata4:
        return 4;
    case DW_EH_PE_udata8:
        return 8;
    default:
        return 0;
    }
}

/* The reader must lie in the table. It fails unless the pointer is absolute, or relative to its own address. */
static uint64_t read_pointer(const struct table *table, struct reader *reader, unsigned encoding)
{
    const struct guest *guest = &table->image->guest;
    size_t size = pointer_size(guest, encoding);
    unsigned base = encoding & ENCODING_BASE_MASK;

    if (reader->failed || size == 0 || (base != DW_EH_PE_absptr && base != DW_EH_PE_pcrel)) {
        reader_fail(reader);
        return 0;
    }
    uint64_t origin = base == DW_EH_PE_pcrel ? address_of(table, reader) : 0;
    uint64_t value = reader_uint(reader, size, guest->big_endian);
    return origin + (encoding & DW_EH_PE_signed ? (uint64_t)sign_extend(value, 8 * size) : value);
}

/* Decodes the CIE or FDE at an offset. `*next` is the offset after it, which may be known even if it is damaged. */
static bool read_entry(const struct table *table, Dwarf_Off offset, Dwarf_Off *next, Dwarf_CFI_Entry *entry)
{
    const struct guest *guest = &table->image->guest;
    const unsigned char ident[EI_NIDENT] = {
        [EI_CLASS] = guest->arch->word_size == sizeof(uint64_t) ? ELFCLASS64 : ELFCLASS32,
        [EI_DATA] = guest->big_endian ? ELFDATA2MSB : ELFDATA2LSB,
    };
    Elf_Data data = { .d_buf = (void *)table->whole.next, .d_size = table->whole.left };

    *next = table->whole.left;
    return dwarf_next_cfi(ident, &data, true, offset, next, entry) == 0;
}

/* How the FDEs of a CIE encode their addresses; DW_EH_PE_omit, with which no pointer can be read, if it is damaged. */
static unsigned read_address_encoding(const struct table *table, Dwarf_Off cie_offset)
{
    Dwarf_CFI_Entry entry;
    Dwarf_Off next;

    if (!read_entry(table, cie_offset, &next, &entry) || !dwarf_cfi_cie_p(&entry))
        return DW_EH_PE_omit;
    if (entry.cie.augmentation[0] != 'z') /* Only then is there augmentation data. */
        return DW_EH_PE_absptr;

    /*
     * The data has an encoding for each letter: L for the language-specific data, P for the personality routine, whose
     * pointer follows, and R for the FDEs' addresses.
     */
    struct reader data = { .next = entry.cie.augmentation_data, .left = entry.cie.augmentation_data_size };
    for (const char *letter = entry.cie.augmentation + 1; *letter != '\0' && strchr("LPR", *letter); letter++) {
        unsigned encoding = reader_uint(&data, 1, false);
        if (*letter == 'R')
            return data.failed ? DW_EH_PE_omit : encoding;
        if (*letter == 'P')
            read_pointer(table, &data, encoding);
    }
    return DW_EH_PE_absptr;
}

static void read_fdes(const struct table *table, code_range_list *ranges)
{
    Dwarf_Off latest_cie = DW_CIE_ID_64; /* No FDE has this as its CIE's offset. */
    unsigned encoding = DW_EH_PE_omit;

    for (Dwarf_Off offset = 0, next; offset < table->whole.left; offset = next) {
        Dwarf_CFI_Entry entry;
        if (!read_entry(table, offset, &next, &entry) || dwarf_cfi_cie_p(&entry))
            continue;
        if (entry.fde.CIE_pointer != latest_cie) {
            latest_cie = entry.fde.CIE_pointer;
            encoding = read_address_encoding(table, latest_cie);
        }

        struct reader fde = { .next = entry.fde.start, .left = entry.fde.end - entry.fde.start };
        uint64_t start = read_pointer(table, &fde, encoding) & table->image->guest.arch->address_mask;
        /* The size is as wide as the address, but is a plain number, relative to nothing. */
        uint64_t size = read_pointer(table, &fde, encoding & ENCODING_SIZE_MASK);
        if (!fde.failed && start + size > start)
            *ARRAY_PUSH(ranges) = (struct code_range){ start, start + size };
    }
}

/*
 * libdw steps over a field for each letter of a CIE's augmentation string before it checks that they lie in the CIE.
 * A damaged string could so lead it past the end of the file. It therefore gets a copy of the table, followed by
 * enough untouched pages for a string as long as the table.
 */
static void read_eh_frame(struct table table, code_range_list *ranges)
{
    size_t size = table.whole.left, room = size + size * LONGEST_CIE_FIELD;
    if (size == 0)
        return;

    void *copy = memcpy(alloc_pages(room), table.whole.next, size);
    table.whole.next = copy;
    read_fdes(&table, ranges);
    munmap(copy, room);
}

static struct table find_eh_frame(const struct image *image)
{
    const struct image_section *section = image_section_named(image, ".eh_frame");
    if (section)
        return table_at(image, section->address, section->size);

    /*
     * Without section headers, .eh_frame_hdr gives the address. Byte 0 is its version, byte 1 is the encoding of that
     * address, and the address starts at byte 4.
     */
    struct table header = table_in_segment(image, PT_GNU_EH_FRAME);
    struct reader encodings = reader_from(header.whole, 1), pointer = reader_from(header.whole, 4);
    uint64_t address = read_pointer(&header, &pointer, reader_uint(&encodings, 1, false));
    const struct image_segment *segment = pointer.failed ? NULL : image_segment_at(image, address);
    if (!segment)
        return (struct table){ .image = image };

    /* Nothing gives the table's size, but it ends with an entry of length 0. */
    return table_at(image, address, segment->address + segment->file_size - address);
}

/*
 * An entry has a function's start, as a 31-bit offset from the entry, and a word that says how to unwind it. Linkers
 * merge neighbours that unwind alike, so only an entry with data of its own is surely one whole function, which ends
 * where the next entry starts.
 */
static void read_exidx(const struct table *table, code_range_list *ranges)
{
    bool is_one_function = false;

    for (struct reader rest = table->whole; rest.left >= EXIDX_ENTRY_SIZE;) {
        uint64_t place = address_of(table, &rest);
        uint64_t start =
            (place + sign_extend(read_word(table, &rest), EXIDX_OFFSET_BITS)) & table->image->guest.arch->address_mask;
        uint32_t unwinding = read_word(table, &rest);

        if (is_one_function && start > ranges->items[ranges->count - 1].start)
            ranges->items[ranges->count - 1].end = start;
        *ARRAY_PUSH(ranges) = (struct code_range){ start, start };
        is_one_function = unwinding != EXIDX_CANTUNWIND && !bit(unwinding, EXIDX_INLINE_BIT);
    }
}

/* A copy in order of start. Of several ranges with one start, only the longest is kept. */
static code_range_list sorted(const code_range_list *ranges)
{
    struct sort_item *order = alloc_resize(NULL, ranges->count, sizeof *order);
    code_range_list result = { 0 };
    struct code_range *last = NULL;

    for (size_t i = 0; i < ranges->count; i++)
        order[i] = (struct sort_item){ ranges->items[i].start, &ranges->items[i] };
    sort_by_key(order, ranges->count);
    for (size_t i = 0; i < ranges->count; i++) {
        const struct code_range *range = order[i].item;
        if (!last || last->start != range->start)
            last = ARRAY_PUSH(&result);
        *last = (struct code_range){ range->start, MAX(last->end, range->end) };
    }
    free(order);
    return result;
}

code_range_list unwind_tables_read(const struct image *image)
{
    code_range_list ranges = { 0 };

    read_eh_frame(find_eh_frame(image), &ranges);
    if (image->machine == IMAGE_ARM) {
        struct table index = table_in_segment(image, PT_ARM_EXIDX);
        read_exidx(&index, &ranges);
    }

    code_range_list result = sorted(&ranges);
    ARRAY_FREE(&ranges);
    return result;
}
