/*
 * -gsplit-dwarf leaves a skeleton of each unit in the program, with its lines and addresses. The rest, which has the
 * inlined calls, is in a .dwo file, or in a .dwp package of them all (DWARF 5, 7.3.2 and 7.3.5). GNU's form for DWARF 4
 * differs in a few numbers.
 */
#pragma once

#include "loader/dwarf/dwarf_file.h"
#include "loader/image/debug_info.h"

/* An object's split files. It starts zeroed, apart from the first two. */
struct split_files {
    const struct dwarf_source *source;
    const struct dwarf_file *skeletons;
    bool has_sought_package;
    char *package_path; /* Or null. */
    struct dwarf_file package, dwo;
};

struct split_unit {
    Dwarf_Die die;
    const struct dwarf_file *file;
    char *path;
    uint64_t id, base_address;
    Dwarf_Half version;
    uint8_t address_size, offset_size;
    struct reader addresses, ranges; /* The unit's parts of these tables. */
};

bool is_skeleton(Dwarf_Die *unit);

/* The unit lasts until the next is found. An error names a file and what is wrong with it. */
bool split_unit_find(struct split_files *files, Dwarf_Die *skeleton, struct split_unit *unit, struct error *err);
void split_unit_free(struct split_unit *unit);
void split_files_close(struct split_files *files);
