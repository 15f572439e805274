/*
 * The *target* of a limit: the functions that its pattern names, in both profiles. It takes in the copies that the
 * compiler has made of them, and the code where it has inlined them.
 */
#pragma once

#include "profile/diff/compare.h"
#include "support/base/error.h"

/* A function that the pattern matches, with all its copies. */
struct named_function {
    char *name; /* As display_short_name gives it. */
    bool has_run[SIDE_COUNT];
};

struct target {
    const struct comparison *comparison;
    const char *pattern;
    char *plain_pattern; /* Demangled, and without a copy's suffix. */
    bool is_glob;        /* No function has the pattern as its very name. */
    ARRAY(struct named_function) names;

    /* Each is an index in `names`, or PROFILE_NONE for code that is not in the target. */
    uint32_t *functions;           /* For each of the comparison's functions. */
    uint32_t *symbols[SIDE_COUNT]; /* For each of a profile's inlined symbols. */
};

/* Returns whether the pattern matches anything. Call target_free in either case. */
bool target_init(struct target *target, const struct comparison *comparison, const char *pattern);
void target_free(struct target *target);

/* Sets the error for a pattern that matches nothing, and returns false. */
bool target_refuse_unknown(const struct target *target, struct error *err);
/* Whether a function that the pattern does not name shares the code of one that it does, in either profile. */
bool target_shares_code(const struct target *target);

/* A target's code in one profile. */
struct target_code {
    bool *functions; /* A flag for each of the profile's functions. */
    bool *places;    /* A flag for each source place: it lies in an inlined copy of the target. */
    bool is_inlined; /* Some inlined copy ran outside the flagged functions. */
};

/* `only_survivors` leaves out the functions that did not run in the new profile. */
struct target_code target_code_find(const struct target *target, enum side side, bool only_survivors);
void target_code_free(struct target_code *code);
