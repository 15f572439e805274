/* Runs a batch and compares the results. */
#pragma once

#include "tests/differential/batch/fuzzer.h"

/* Adds the verdicts to the rows and the fuzzer's totals, and empties the batch. */
void judge_batch(struct fuzzer *fuzzer);

/* Replaces the instructions of a failing sequence with NOPs, for as long as it still fails. The batch must be empty. */
void judge_shrink(struct fuzzer *fuzzer, struct difference *difference);

/* Whether two results ended in the same way, at the same place. */
bool same_ending(const struct target *target, const struct program *program, const struct record *a,
                 const struct record *b);
