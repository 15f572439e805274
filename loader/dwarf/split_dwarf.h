/*
 * -gsplit-dwarf leaves a skeleton of each unit in the program, with its lines and addresses. The rest, which has the
 * inlined calls, is in a .dwo file, or in a .dwp package of them all (DWARF 5, 7.3.2 and 7.3.5). GNU's form for DWARF 4
 * differs in a few numbers.
 */
#pragma once

#include "loader/dwarf/dwarf_file.h"
#include "loader/image/debug_info.h"

/* An object's split files. Set `source` and `skeletons`, and leave the rest zero. */
struct split_files {
    const struct dwarf_source *source;
    const struct dwarf_file *skeletons; /* The object's own DWARF. */
    bool has_sought_package;
    char *package_path;             /* Null if there is no package. */
    struct dwarf_file package, dwo; /* `dwo` is the one that was opened last. */
};

/* The part of a compilation unit that lies in a split file. */
struct split_unit {
    Dwarf_Die die;
    const struct dwarf_file *file;
    char *path;
    uint64_t id, base_address; /* The ID that it shares with its skeleton, and the skeleton's DW_AT_low_pc. */
    Dwarf_Half version;
    uint8_t address_size, offset_size;
    struct reader addresses, ranges; /* The unit's parts of .debug_addr, and of .debug_rnglists or .debug_ranges. */
};

bool is_skeleton(Dwarf_Die *unit);

/*
 * Finds the rest of a skeleton's unit, which lasts until the next call. An error names a file and what is wrong with
 * it.
 */
bool split_unit_find(struct split_files *files, Dwarf_Die *skeleton, struct split_unit *unit, struct error *err);
void split_unit_free(struct split_unit *unit);
void split_files_close(struct split_files *files);
