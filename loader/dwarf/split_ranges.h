/*
 * The ranges of addresses that an entry in a split unit covers. libdw cannot give them, because they refer to a table
 * in the skeleton's file, where it cannot be told to look.
 */
#pragma once

#include "loader/dwarf/split_dwarf.h"

struct address_range {
    uint64_t start, end;
};

typedef ARRAY(struct address_range) range_list;

/* Adds the entry's ranges to the list. False if the entry or a table is damaged. */
bool split_ranges_read(const struct split_unit *unit, Dwarf_Die *die, range_list *ranges);
