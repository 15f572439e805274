/* The limits that `sim diff` holds a change to. */
#pragma once

#include "profile/diff/compare.h"
#include "support/base/error.h"

struct limit {
    char *text;    /* The limit as the user gave it, made safe to show. */
    char *subject; /* What it bounds, in words. */
    uint64_t values[SIDE_COUNT];
    bool is_exceeded;
};

/*
 * Reads [FUNCTION:]FIGURE=AMOUNT[%], and judges the comparison by it. It fails if the figure may mean something else in
 * each profile, unless `is_forced`. Release the limit even then.
 */
bool limit_judge(struct limit *limit, const char *text, const struct comparison *comparison, bool is_forced,
                 struct error *err);
void limit_free(struct limit *limit);
