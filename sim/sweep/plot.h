/* A sweep's results as a bar chart in SVG. */
#pragma once

#include "sim/sweep/results.h"

/* A file_writer, whose `content` is a struct sweep_results. */
void sweep_write_svg(const void *content, FILE *out);
