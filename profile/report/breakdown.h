/* Self costs summed by something that each instruction has one of, such as its source line. */
#pragma once

#include "profile/report/report.h"

struct breakdown {
    enum report_unit unit;
    ARRAY(const struct profile_pc *) rows; /* For each row, one of its instructions, which stands for all of them. */
    struct cost_table costs;
    bool *is_inexact;
};

/* Sums the instructions that pass the report's filters, by the report's unit. */
void breakdown_init(struct breakdown *breakdown, const struct report *report);
void breakdown_free(struct breakdown *breakdown);
