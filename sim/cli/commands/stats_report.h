/* The text of --stats. */
#pragma once

#include <stdio.h>

#include "cpu/blocks/stats.h"

/* It ends the current phase, and sorts the helpers. */
void stats_write(struct stats *stats, uint64_t guest_instructions, const char *prefix, FILE *out);
