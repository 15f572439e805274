/* Source beside disassembly, with what each instruction cost. */
#pragma once

#include "profile/formats/report.h"

/* For the report's functions, and for the inlined copies of the flagged symbols in others. */
void annotate_write(const struct report *report, const bool *symbols, const text_list *source_directories, FILE *out);
