/*
 * The tool dwz moves what several debug files have in common into a *supplementary* file (DWARF 5, 7.3.6). Each of them
 * names that file in its section .gnu_debugaltlink.
 */
#pragma once

#include "loader/dwarf/dwarf_file.h"
#include "loader/image/debug_info.h"

/*
 * Opens the supplementary file of `dwarf`, if it names one, and tells libdw to use it. `source` is where `dwarf` came
 * from. Close the supplementary file after `dwarf`.
 */
bool supplementary_open(struct dwarf_file *supplementary, Dwarf *dwarf, const struct dwarf_source *source,
                        struct error *err);
