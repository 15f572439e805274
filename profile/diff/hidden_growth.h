/*
 * *Hidden growth* is how much more a limit's figure may have grown than the profiles show. A limit passes only if it
 * would still hold with that growth added. If it holds only without, the verdict is in doubt, and the limit is refused.
 */
#pragma once

#include "profile/diff/target.h"

#define CALLS_AS_EVENT SIZE_MAX /* In place of an event, where a limit is on the number of calls. */

struct hidden_growth {
    uint64_t inlined;      /* Growth in changed code that has no debug information to say what is inlined in it. */
    const char *container; /* The label of the function that grew most in such code. */
    uint64_t in_threads;   /* Growth in other threads and programs, which may do the target's work while it waits. */
};

/* Sets `inlined` and `container`. `seen` is the change that the profiles do show in the target's figure. */
void hidden_growth_find_inlined(const struct comparison *comparison, const struct target_code code[SIDE_COUNT],
                                size_t event, int64_t seen, struct hidden_growth *growth);

/* The growth of what --only left out while the counted code waited. */
uint64_t hidden_growth_while_waiting(const struct comparison *comparison, size_t event);

/* The growth of the threads and programs that never called the target, plus hidden_growth_while_waiting. */
uint64_t hidden_growth_in_threads(const struct comparison *comparison, const struct target_code code[SIDE_COUNT],
                                  size_t event);
