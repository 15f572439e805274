/*
 * A file's DWARF, opened for libdw.
 *
 * Older versions of libdw read neither sections compressed with zstd nor a package of split units. So such sections are
 * unpacked here, into an ELF file in memory. Its section headers are then written to cover whichever part of each
 * section libdw is to see, such as one unit of a package.
 */
#pragma once

#include <elfutils/libdw.h>

#include "support/base/error.h"
#include "support/bytes/reader.h"
#include "support/bytes/writer.h"

/* The sections that lines and inlined calls need. */
enum dwarf_section {
    DEBUG_INFO,
    DEBUG_ABBREV,
    DEBUG_STR,
    DEBUG_STR_OFFSETS,
    DEBUG_RNGLISTS,
    DEBUG_RANGES,
    DEBUG_ADDR,
    DEBUG_LINE,
    DEBUG_LINE_STR,
    DEBUG_CU_INDEX,
    DEBUG_ALT_LINK,
    DEBUG_SECTION_COUNT,
};

/* A zeroed file is closed. Close a file that failed to open, too. */
struct dwarf_file {
    Dwarf *dwarf;
    struct reader sections[DEBUG_SECTION_COUNT]; /* The whole contents of each section, unpacked. */
    bool is_split, big_endian;
    Elf *elf;           /* Null unless dwarf_file_open_path opened the file. */
    byte_list unpacked; /* The ELF file in memory, if one was needed. */
    Elf *unpacked_elf;  /* libelf's view of `unpacked`. */
};

/*
 * An error says what is wrong with the file, but does not name it. A split file, .dwo or .dwp, has no `dwarf` until
 * dwarf_file_select is called.
 */
bool dwarf_file_open(struct dwarf_file *file, Elf *elf, struct error *err);
bool dwarf_file_open_path(struct dwarf_file *file, const char *path, bool is_split, struct error *err);
void dwarf_file_close(struct dwarf_file *file);

/* Replaces `dwarf` by one that sees only these parts of the sections. */
bool dwarf_file_select(struct dwarf_file *file, const struct reader parts[DEBUG_SECTION_COUNT], struct error *err);

/* The value of an attribute that is an offset in another section, just as it is stored; or 0 if the entry has none. */
uint64_t dwarf_file_offset(const struct dwarf_file *file, Dwarf_Die *die, unsigned name);

/* Sets the error to libdw's last, and returns false. */
bool fail_in_libdw(struct error *err);
