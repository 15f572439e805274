/* --trace: a line for each instruction, as it retires. */
#pragma once

#include <stdio.h>

#include "sim/platform/platform.h"

/* Set `out` and then, before any code runs, `platform` and `arch`. The rest starts as zeros. */
struct trace {
    FILE *out;
    const struct platform *platform;
    const struct arch *arch;
    ARRAY(char *) names; /* By function number, each made when it is first shown. */
};

/* For the engine's `on_retire`, with a trace as its context. */
void trace_block(void *context, const struct block *block, unsigned count);
void trace_free(struct trace *trace);
