/* Self costs summed by something that each instruction has one of, such as its source line. */
#pragma once

#include "profile/report/report.h"

/* Any instruction of a row can stand for it. */
struct breakdown {
    enum report_unit unit;
    ARRAY(const struct profile_pc *) rows;
    struct cost_table costs;
    bool *is_inexact;
};

/* By the report's unit, of the instructions that pass its filters. */
void breakdown_init(struct breakdown *breakdown, const struct report *report);
void breakdown_free(struct breakdown *breakdown);
