/* Reads DW_AT_low_pc with DW_AT_high_pc, or a range list of DWARF 4 or 5. */
#include "loader/dwarf/split_ranges.h"

#include <dwarf.h>

enum {
    /* The size of the header of .debug_rnglists, in 32-bit and in 64-bit DWARF (DWARF 5, 7.28). */
    RNGLISTS_HEADER_SIZE_32 = 12,
    RNGLISTS_HEADER_SIZE_64 = 20,
};

struct range_reader {
    const struct split_unit *unit;
    struct reader list; /* The range list. Damage in any other table fails this reader too. */
    range_list *ranges;
};

static void add_range(struct range_reader *r, uint64_t start, uint64_t end)
{
    *ARRAY_PUSH(r->ranges) = (struct address_range){ start, end };
}

/* The address at an index in the unit's part of .debug_addr. */
static uint64_t address_at(struct range_reader *r, uint64_t index)
{
    struct reader entry = reader_from(r->unit->addresses, index * r->unit->address_size);
    uint64_t address = reader_uint(&entry, r->unit->address_size, r->unit->file->big_endian);

    if (entry.failed)
        reader_fail(&r->list);
    return address;
}

static uint64_t take_address(struct range_reader *r)
{
    return reader_uint(&r->list, r->unit->address_size, r->unit->file->big_endian);
}

static uint64_t take_indexed_address(struct range_reader *r)
{
    return address_at(r, reader_uleb128(&r->list));
}

/* Reads a list in .debug_ranges (DWARF 4, 2.17.3). */
static void read_dwarf4_list(struct range_reader *r)
{
    for (uint64_t base = r->unit->base_address;;) {
        uint64_t start = take_address(r), end = take_address(r);
        if (start == 0 && end == 0)
            return;
        if (start == low_mask(8 * r->unit->address_size)) /* All ones mark a base address selection entry. */
            base = end;
        else
            add_range(r, base + start, base + end);
    }
}

/*
 * Reads a list in .debug_rnglists (DWARF 5, 2.17.3). A split unit has no relocations, so no entry holds an address
 * itself.
 */
static void read_dwarf5_list(struct range_reader *r)
{
    for (uint64_t base = r->unit->base_address, start;;) {
        switch (reader_uint(&r->list, 1, false)) {
        case DW_RLE_end_of_list:
            return;
        case DW_RLE_base_addressx:
            base = take_indexed_address(r);
            break;
        case DW_RLE_startx_endx:
            start = take_indexed_address(r);
            add_range(r, start, take_indexed_address(r));
            break;
        case DW_RLE_startx_length:
            start = take_indexed_address(r);
            add_range(r, start, start + reader_uleb128(&r->list));
            break;
        case DW_RLE_offset_pair:
            start = base + reader_uleb128(&r->list);
            add_range(r, start, base + reader_uleb128(&r->list));
            break;
        default:
            reader_fail(&r->list);
            return;
        }
    }
}

/*
 * The range list with an index, for DW_FORM_rnglistx. A table of the lists' offsets follows the header of
 * .debug_rnglists, and the offsets count from the start of that table (DWARF 5, 7.28).
 */
static struct reader list_at(const struct split_unit *unit, uint64_t index)
{
    const size_t header_size = unit->offset_size == 4 ? RNGLISTS_HEADER_SIZE_32 : RNGLISTS_HEADER_SIZE_64;
    struct reader offsets = reader_from(unit->ranges, header_size);
    struct reader entry = reader_from(offsets, index * unit->offset_size);
    uint64_t offset = reader_uint(&entry, unit->offset_size, unit->file->big_endian);

    return entry.failed ? entry : reader_from(offsets, offset);
}

static uint64_t number_in(struct range_reader *r, Dwarf_Attribute *attribute)
{
    Dwarf_Word number = 0;

    if (dwarf_formudata(attribute, &number) != 0)
        reader_fail(&r->list);
    return number;
}

static bool is_address_index(const Dwarf_Attribute *attribute)
{
    return attribute->form == DW_FORM_addrx || attribute->form == DW_FORM_GNU_addr_index ||
           (attribute->form >= DW_FORM_addrx1 && attribute->form <= DW_FORM_addrx4);
}

bool split_ranges_read(const struct split_unit *unit, Dwarf_Die *die, range_list *ranges)
{
    struct range_reader r = { .unit = unit, .ranges = ranges };
    Dwarf_Attribute low, high, list;

    if (unit->address_size != sizeof(uint32_t) && unit->address_size != sizeof(uint64_t))
        return false;
    if (dwarf_attr(die, DW_AT_low_pc, &low) && dwarf_attr(die, DW_AT_high_pc, &high)) {
        uint64_t start = address_at(&r, number_in(&r, &low)), end = number_in(&r, &high);
        /* DW_AT_high_pc is either an address or a length, according to its form. */
        add_range(&r, start, is_address_index(&high) ? address_at(&r, end) : start + end);
    } else if (dwarf_attr(die, DW_AT_ranges, &list)) {
        r.list = list.form == DW_FORM_rnglistx
                     ? list_at(unit, number_in(&r, &list))
                     : reader_from(unit->ranges, dwarf_file_offset(unit->file, die, DW_AT_ranges));
        if (unit->version >= 5)
            read_dwarf5_list(&r);
        else
            read_dwarf4_list(&r);
    }
    return !r.list.failed;
}
