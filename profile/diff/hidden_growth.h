/*
 * How much more a limit's figure may have grown than the profiles show. A limit passes only if it has room for that
 * too, so it is refused just where the doubt could change the verdict.
 */
#pragma once

#include "profile/diff/compare.h"

#define FOLLOW_CALLS SIZE_MAX /* In place of an event. */

/* The code that a limit names, in one profile. */
struct choice {
    bool *functions, *places;
    bool is_inlined; /* Somewhere outside the chosen functions. */
};

struct unseen_growth {
    uint64_t inlined;    /* In code that has changed, and that has no debug information to say what is inlined in it. */
    const char *host;    /* The label of the function there that grew most. */
    uint64_t in_threads; /* In other threads and programs, if the chosen code waits. */
};

/* `seen` is the change in the chosen code's figure. Sets `inlined` and `host`. */
void unseen_find_inlined(const struct comparison *comparison, const struct choice choices[SIDE_COUNT], size_t event,
                         int64_t seen, struct unseen_growth *growth);

/* The growth of what --only left out while the counted code waited. */
uint64_t unseen_while_waiting(const struct comparison *comparison, size_t event);

/* That, and the growth of the threads and programs that never called the chosen code. */
uint64_t unseen_in_threads(const struct comparison *comparison, const struct choice choices[SIDE_COUNT], size_t event);
