/* The options by which `report` and `annotate` choose a part of a profile. */
#pragma once

#include "profile/formats/formats.h"

struct filters {
    text_list threads, processes, focus; /* Costs outside these are removed, so totals change. */
    text_list functions, objects, files; /* Rows outside these are hidden, and totals stay. */
    const char *event;                   /* The event of --sort, or null. */
};

/* A profile, and a report on the chosen part of it. */
struct filtered_report {
    struct profile *profile;
    struct report report;
    bool *functions, *files, *objects; /* For each of the profile's rows of that kind, whether it is shown. */
};

/* Release the result even if this fails. */
bool filters_open(const struct filters *filters, const char *path, struct filtered_report *opened, struct error *err);
void filtered_report_free(struct filtered_report *opened);
void filters_free(struct filters *filters);
