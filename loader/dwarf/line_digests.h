/* The MD5 digests of source files that a line table may have (DWARF 5, 6.2.4). libdw has no way to ask for them. */
#pragma once

#include "loader/dwarf/dwarf_file.h"
#include "loader/source/file.h"

typedef ARRAY(struct source_digest) digest_list;

/* The digests of a unit's files, indexed by file number. The list ends early if there are no more, or at damage. */
digest_list line_digests_read(const struct dwarf_file *file, Dwarf_Die *unit);
