/* Source lines and inlined calls from DWARF, for the addresses that ran and no others. */
#pragma once

#include "loader/image/debug_info.h"
#include "loader/source/lines.h"
#include "support/base/error.h"

/*
 * Adds rows to `lines`, and fills in `places` with the place of each address, or LINES_NONE. The addresses are
 * link-time ones, in rising order.
 *
 * If the DWARF is damaged, this adds nothing and fails, with an error that says what is wrong but not in which file.
 * If only a unit's split file is missing or damaged, the unit lacks its inlined calls, and this sets `split_fault` and
 * succeeds. The message of `split_fault` must start out empty.
 */
bool lines_find(struct lines *lines, const struct dwarf_source *source, const uint64_t *addresses, size_t count,
                uint32_t *places, struct error *split_fault, struct error *err);
