/* A run that ends early costs less, so a gate first asks whether the new runs did what the old ones did. */
#pragma once

#include "profile/diff/compare.h"
#include "support/base/error.h"

/*
 * Adds a sentence for each run that crashed, was cut short, ended in another way than before, or is missing. Runs are
 * paired by program. `is_forced` accepts a crash or a cut that the old run had too, and a child process that has
 * begun to fail. Fails if the endings are not known.
 */
bool judge_endings(const struct comparison *comparison, bool is_forced, owned_texts *failures, struct error *err);
