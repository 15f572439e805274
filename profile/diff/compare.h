/*
 * Two profiles, function by function. Functions are matched by name and object, so they may move. The copies that a
 * compiler makes of one count as that one, and so do static functions that share its name.
 */
#pragma once

#include "profile/diff/side.h"
#include "profile/graph/stacks.h"
#include "profile/model/figures.h"

/* A row of a comparison. Its *members* are the functions of both profiles that have been matched with each other. */
struct compared_function {
    char *name, *object; /* Safe to show. The object is empty for the executable. */
    char *label;         /* The name and the object together. */
    const char *symbol;  /* The symbol of one of its members. */
    struct aliases aliases;
    bool has_run[SIDE_COUNT];
    bool has_inexact_inclusive; /* Its inclusive cost is inexact in either profile. */
    uint64_t calls[SIDE_COUNT];
};

struct comparison {
    const struct profile *profiles[SIDE_COUNT];
    ARRAY(struct compared_function) functions; /* By object and name. */
    uint32_t *rows[SIDE_COUNT];                /* For each of a profile's functions, its index in `functions`. */

    /*
     * The costs of each function, and the totals, in the events that both profiles count. Those are the first
     * `event_count` events of each profile; see profiles_align_events.
     */
    size_t event_count;
    struct cost_table self[SIDE_COUNT], inclusive[SIDE_COUNT], total[SIDE_COUNT];

    owned_texts remarks; /* Sentences on how the runs differ, apart from the program. */
};

/* The profiles must outlive the comparison. */
void comparison_init(struct comparison *comparison, const struct profile *old, const struct profile *new);
void comparison_free(struct comparison *comparison);

static inline int64_t change_in(const struct cost_table sides[SIDE_COUNT], size_t row, size_t event)
{
    return (int64_t)(cost_row(&sides[NEW], row)[event] - cost_row(&sides[OLD], row)[event]);
}

typedef ARRAY(uint32_t) row_list;

/* The functions that changed at all, with the largest change in their own cost first. */
row_list comparison_rank(const struct comparison *comparison, size_t event);
