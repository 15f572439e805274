/* The options by which `report` and `annotate` choose a part of a profile. */
#pragma once

#include "profile/formats/formats.h"

struct filters {
    text_list threads, processes, focus; /* These narrow the profile. */
    text_list functions, objects, files; /* These only hide rows. */
    const char *event;
};

/* A profile, and a report on the chosen part of it. */
struct filtered_report {
    struct profile *profile;
    struct report report;
    bool *functions, *files;
};

/* Release the result even if this fails. */
bool filters_open(const struct filters *filters, const char *path, struct filtered_report *opened, struct error *err);
void filtered_report_free(struct filtered_report *opened);
void filters_free(struct filters *filters);
