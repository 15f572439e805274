/* Making a profile's ledgers: add rows in any order, and then settle. */
#pragma once

#include "profile/model/profile.h"

void profile_ledger_add(struct profile_ledger *ledger, size_t event_count, struct ledger_row row, const uint64_t *self,
                        const uint64_t *inclusive);

/* Adds one of another ledger's rows under a new thread and arc. */
void profile_ledger_copy(struct profile_ledger *ledger, const struct profile_ledger *other, size_t row, uint32_t thread,
                         uint32_t arc);

/* Sorts the rows, adds up those that have the same thread, arc and nesting, and drops those that come to nothing. */
void profile_ledger_settle(struct profile_ledger *ledger);

void profile_ledger_free(struct profile_ledger *ledger);

/* How many of the threads that were joined are in some part of a run. */
enum joined_threads {
    JOINED_NONE, /* Their own rows are complete. */
    JOINED_SOME, /* An unknown part of the rows with no thread is theirs. */
    JOINED_ALL,  /* The rows with no thread are theirs too. */
};

static inline enum joined_threads joined_among(const struct profile *profile, size_t joined_count)
{
    if (joined_count == 0)
        return JOINED_NONE;
    return joined_count == profile->joined_threads.count ? JOINED_ALL : JOINED_SOME;
}
