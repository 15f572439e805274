/* A sweep's results as text, CSV and JSON. */
#pragma once

#include "sim/sweep/results.h"

/* Each sweep_write_ function is a file_writer, whose `content` is a struct sweep_results. */
void sweep_write_text(const void *content, FILE *out);
void sweep_write_csv(const void *content, FILE *out);
void sweep_write_json(const void *content, FILE *out);
