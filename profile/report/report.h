/* What every format of report starts from: a profile, its call graph, and the options that choose what is shown. */
#pragma once

#include "profile/graph/graph.h"
#include "profile/report/terminal_kind.h"

/* What a row of the flat table stands for. */
enum report_unit {
    BY_FUNCTION,
    BY_INLINE, /* A function, with inlined ones apart from those that they are inlined in. */
    BY_LINE,
    BY_PC,
    BY_FILE,
    BY_OBJECT,
    BY_THREAD,
    BY_PROCESS,
    BY_DATA, /* A variable, a stack, the heap or a mapped file. */
    BY_COUNT,
};

extern const char *const report_unit_names[BY_COUNT];

/* The parts of the text report. If none is chosen, it has the flat table, the causes and the call graph. */
struct report_sections {
    bool flat, inclusive, causes, tree;
    bool callers, callees; /* The call graph has both. */
};

struct report_options {
    enum report_unit unit;
    struct report_sections sections;
    size_t event;       /* The event that rows are ranked by, and that stacks are measured in. */
    uint64_t top;       /* How many rows a table has at most; 0 for all. */
    double min_percent; /* The least share of the total that a row or a branch of the tree needs. */
    /* Each is null to show all, or has a flag for each of the profile's rows that is shown. */
    const bool *functions, *files, *objects;
    bool chooses_functions; /* The user has asked for some functions, by a filter, `top` or `min_percent`. */
    uint32_t object;        /* The object that gmon.out is about. */
    struct terminal terminal;
};

struct report {
    const struct profile *profile;
    struct graph graph;
    struct report_options options;
};

/* The profile must outlive the report. The options start as the defaults. */
void report_init(struct report *report, const struct profile *profile);
void report_free(struct report *report);

static inline bool report_shows_function(const struct report *report, uint32_t function)
{
    return !report->options.functions || report->options.functions[function];
}

static inline uint64_t report_total(const struct report *report)
{
    return cost_row(&report->graph.total, 0)[report->options.event];
}

/* The rows of a table that the options ask for, the costliest first. */
struct ranking {
    ARRAY(uint32_t) rows;
    size_t left_out; /* How many rows `top` and `min_percent` have left out. */
};

/* Adds the next costliest row, which has this percentage of the total, unless the options leave it out. */
void ranking_offer(struct ranking *ranking, const struct report *report, uint32_t row, double percent);
/*
 * Ranks the rows of a table. `functions` is null, or gives each row's function, for the filter; PROFILE_NONE there
 * leaves the row out. Release the result's `rows` with ARRAY_FREE.
 */
struct ranking report_rank(const struct report *report, const struct cost_table *table, size_t rows,
                           const uint32_t *functions);
/* Ranks a table that has a row for each of the profile's functions. */
struct ranking report_rank_functions(const struct report *report, const struct cost_table *table);
