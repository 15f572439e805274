/* A profile divided among its threads or its processes, with each part summed by function as in graph.h. */
#pragma once

#include "profile/report/report.h"

struct split_function {
    uint32_t function;
    enum precision precision;
    uint64_t calls;
};

struct split_part {
    /* The functions that the part reached. `self` and `inclusive` have a row for each. */
    ARRAY(struct split_function) functions;
    struct cost_table self, inclusive;
    bool has_inexact_totals;
};

struct split {
    size_t count; /* The number of the profile's threads or processes. `parts` and `totals` have a row for each. */
    struct split_part *parts;
    struct cost_table totals;
};

/* `kind` is BY_THREAD or BY_PROCESS. */
void split_init(struct split *split, const struct profile *profile, enum report_unit kind);
void split_free(struct split *split);

struct ranking split_rank(const struct report *report, const struct split_part *part);
