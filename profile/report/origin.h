/* Where an instruction came from in the source. */
#pragma once

#include "profile/graph/graph.h"

/* For inlined code, this is the line in the innermost inlined function. */
struct origin {
    const struct source_file *file; /* Null if the instruction has no line. */
    uint32_t line;
    uint32_t symbol; /* The inlined function's index in the `symbols` of the profile's lines, or LINES_NONE. */
};

/* The place may be LINES_NONE. */
struct origin origin_of(const struct profile *profile, uint32_t place);
/* The name of an instruction's innermost function, inlined or not. Release it with free. */
char *origin_function_name(const struct graph *graph, const struct profile_pc *pc);
