/* The table of formats. */
#include "profile/formats/formats.h"

#include <strings.h>

#include "profile/store/gmon.h"

static void write_gmon(const struct report *report, FILE *out)
{
    gmon_write(report->profile, report->options.object, out);
}

static void write_gmon_symbols(const struct report *report, FILE *out)
{
    gmon_write_symbols(report->profile, report->options.object, out);
}

const struct report_format report_formats[] = {
    /* clang-format off */
    { "text",                                 "tables for people",
      .write = report_write_text,             .has_tables = true },
    { "json",                                 "the same figures, for scripts",
      .write = report_write_json,             .has_tables = true },
    { "gmon",                                 "gmon.out, for gprof",
      .write = write_gmon,                    .is_of_one_object = true, .is_binary = true },
    { "gmon-syms",                            "gmon.syms, for gprof's option -S",
      .write = write_gmon_symbols,            .is_of_one_object = true },
    { "callgrind",                            "for KCachegrind and callgrind_annotate",
      .write = report_write_callgrind },
    { "pprof",                                "for `go tool pprof`",
      .write = report_write_pprof,            .is_binary = true },
    { "folded",                               "a line for each stack, for flame graphs",
      .write = report_write_folded },
    { "svg",                                  "a flame graph that opens in a browser",
      .write = report_write_svg },
    { "trace",                                "the timeline, for Perfetto",
      .write = report_write_trace,            .needs_timeline = true },
    { "bencher",                              "totals, for Bencher's adapter `json`",
      .write = report_write_bencher,          .has_tables = true },
    { "github-action-benchmark",              "totals, for its tool `customSmallerIsBetter`",
      .write = report_write_github_benchmark, .has_tables = true },
    { 0 },
    /* clang-format on */
};

const struct report_format *report_format_find(const char *name, struct error *err)
{
    for (const struct report_format *format = report_formats; format->name; format++) {
        if (strcasecmp(format->name, name) == 0)
            return format;
    }
    error_set(err, "there is no format '%s'; choose one of", name);
    for (const struct report_format *format = report_formats; format->name; format++)
        error_append(err, "%s %s", format == report_formats ? "" : ",", format->name);
    return NULL;
}
