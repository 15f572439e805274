/* The formats that `sim report` can write. A writer leaves it to its caller to check the stream for errors. */
#pragma once

#include <stdio.h>

#include "profile/report/report.h"
#include "profile/text/report.h"
#include "profile/text/terminal.h"
#include "support/base/error.h"

struct report_format {
    const char *name;
    const char *description;
    void (*write)(const struct report *report, FILE *out);
    bool is_binary;        /* It must not be written to a terminal. */
    bool has_tables;       /* It follows the unit and the filters. */
    bool is_of_one_object; /* It is about the options' `object` alone. */
    bool needs_timeline;
};

/* The table of formats. It ends with a null name, and the first is the default. */
extern const struct report_format report_formats[];

/* Finds a format by name. Otherwise it gives null, and an error that lists the formats. */
const struct report_format *report_format_find(const char *name, struct error *err);

/* The writers that the table of formats names. */
void report_write_json(const struct report *report, FILE *out);
void report_write_callgrind(const struct report *report, FILE *out);
void report_write_pprof(const struct report *report, FILE *out);
void report_write_folded(const struct report *report, FILE *out);
void report_write_svg(const struct report *report, FILE *out);
void report_write_trace(const struct report *report, FILE *out);
void report_write_bencher(const struct report *report, FILE *out);
void report_write_github_benchmark(const struct report *report, FILE *out);
