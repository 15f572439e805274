/*
 * A file's DWARF, opened for libdw. Older versions of that read neither zstd-compressed sections nor a package of split
 * units. So such sections are unpacked here, into an ELF file in memory whose headers can show any part of each.
 */
#pragma once

#include <elfutils/libdw.h>

#include "support/base/error.h"
#include "support/bytes/reader.h"
#include "support/bytes/writer.h"

/* Those that lines and inlined calls need. */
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

/* A zeroed one is closed. Close one that failed to open, too. */
struct dwarf_file {
    Dwarf *dwarf;
    struct reader sections[DEBUG_SECTION_COUNT]; /* Whole and unpacked. */
    bool is_split, big_endian;
    Elf *elf; /* Null unless it was opened by its path. */
    byte_list unpacked;
    Elf *unpacked_elf;
};

/* An error says only what is wrong with the file. A split one, .dwo or .dwp, has no `dwarf` until parts are shown. */
bool dwarf_file_open(struct dwarf_file *file, Elf *elf, struct error *err);
bool dwarf_file_open_path(struct dwarf_file *file, const char *path, bool is_split, struct error *err);
void dwarf_file_close(struct dwarf_file *file);

/* Replaces `dwarf` by one that sees only these parts of the sections. */
bool dwarf_file_show(struct dwarf_file *file, const struct reader parts[DEBUG_SECTION_COUNT], struct error *err);

/* An attribute that is an offset in another section, just as it is stored; or 0 if the entry has none. */
uint64_t dwarf_file_offset(const struct dwarf_file *file, Dwarf_Die *die, unsigned name);

/* Sets the error to libdw's last, and returns false. */
bool fail_in_libdw(struct error *err);
