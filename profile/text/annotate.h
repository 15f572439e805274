/* Source beside disassembly, with what each instruction cost. */
#pragma once

#include "profile/report/report.h"
#include "profile/text/terminal.h"

/* Lists the report's functions, and the inlined copies of the flagged symbols in other functions. */
void annotate_write(const struct report *report, const bool *symbols, const text_list *source_directories, FILE *out);
