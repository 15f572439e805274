/* Adds programs and their cases to the fuzzer's batch, which must have room. */
#pragma once

#include "tests/differential/batch/fuzzer.h"

/* Sets the row's `why_not_run`, unless it has encodings that can run in isolation. */
void generate_survey(struct fuzzer *fuzzer, struct row *row);

/* One instruction of the row, on some states. These three add nothing if they find nothing suitable. */
void generate_single(struct fuzzer *fuzzer, struct row *row, unsigned states);

/* An encoding in the row or one bit away from it that sim refuses. */
void generate_refused(struct fuzzer *fuzzer, struct row *row);

/* A sequence of instructions from these rows, which are in the order of their tables. */
void generate_sequence(struct fuzzer *fuzzer, struct random *random, struct row *const rows[], size_t row_count);

/* A finished program, moved to the next free slot, with no cases yet. */
struct program *batch_add_program(struct fuzzer *fuzzer, const struct program *program);
/* A case for the program added last. The caller fills in the record and then calls batch_set_entry. */
struct record *batch_add_case(struct fuzzer *fuzzer);
void batch_set_entry(const struct fuzzer *fuzzer, struct record *record);
