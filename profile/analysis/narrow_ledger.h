/* The part of profile/analysis/narrow.h that deals with folded calls. */
#pragma once

#include "profile/model/profile.h"

/* Keeps only the folded calls of the flagged threads, in both ledgers. */
void ledger_keep_threads(struct profile *profile, const bool *threads);

/*
 * Keeps the folded calls of these functions, and those that were surely made below them. Where such a function's own
 * call was folded, a new root gets its cost. Call it once the tree has been narrowed.
 */
void ledger_keep_callees(struct profile *profile, const bool *functions);

/*
 * After narrowing, the folded nodes may have more cost than the ledger's rows account for. This adds a function named
 * [folded] with the difference, so that the totals stay right.
 */
void ledger_add_remainder(struct profile *profile);
