/* The parts of a text report that show who calls whom. */
#pragma once

#include <stdio.h>

#include "profile/report/report.h"

/* Each function with its callers, its callees or both, as the sections ask. */
void text_write_call_graph(const struct report *report, struct report_sections sections, FILE *out);
/* The tree of stacks, with each call indented below its caller. */
void text_write_call_tree(const struct report *report, FILE *out);
