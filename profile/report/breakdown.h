/* Self costs summed by something that each instruction has one of, such as its source line. */
#pragma once

#include "profile/formats/report.h"

/* Any instruction of a row can stand for it. */
struct breakdown {
    enum report_unit unit;
    ARRAY(const struct profile_pc *) rows;
    struct cost_table costs;
    bool *is_inexact;
};

/* By the report's unit, of the instructions that pass its filters. */
void breakdown_init(struct breakdown *breakdown, const struct report *report);
void breakdown_free(struct breakdown *breakdown);

/* Where an instruction came from, in the innermost inlined function. */
struct origin {
    const struct source_file *file; /* Null if it has no line. */
    uint32_t line;
    uint32_t symbol; /* That of the inlined function, or LINES_NONE. */
};

struct origin origin_of(const struct profile *profile, uint32_t place);
/* The name of the innermost function, inlined or not. Release it with free. */
char *origin_function_name(const struct graph *graph, const struct profile_pc *pc);
