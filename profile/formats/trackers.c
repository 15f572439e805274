/*
 * The JSON of the services that chart a benchmark over time. Each gets the totals, and the functions that were chosen.
 */
#include <zlib.h>

#include "profile/formats/formats.h"
#include "profile/formats/json_values.h"
#include "profile/names/names.h"
#include "support/base/alloc.h"

enum {
    BENCHER_NAME_BYTES = 1024, /* The longest name that Bencher accepts. */
    KEPT_TAIL_BYTES = 64,      /* How much of its end a longer name keeps. */
};

struct benchmark {
    char *name;
    const struct cost_table *costs;
    size_t row;
};

typedef ARRAY(struct benchmark) benchmark_list;

/* The suffix for the name of an inexact figure. It keeps that out of the exact series, which may have a threshold. */
static const char *caveat(bool is_inexact)
{
    return is_inexact ? " (inexact)" : "";
}

/* A chart for every function of the C library would help nobody, so functions come only when some are asked for. */
static benchmark_list list_benchmarks(const struct report *report)
{
    const struct graph *graph = &report->graph;
    char *program = display_text(report->profile->objects.items[0].name);
    struct ranking ranking = report_rank_functions(report, &graph->inclusive);
    benchmark_list benchmarks = { 0 };

    *ARRAY_PUSH(&benchmarks) =
        (struct benchmark){ alloc_printf("%s%s", program, caveat(report->profile->has_inexact_totals)), &graph->total,
                            0 };
    for (size_t i = 0; report->options.chooses_functions && i < ranking.rows.count; i++) {
        uint32_t row = ranking.rows.items[i];
        char *name = alloc_printf("%s: %s%s", program, graph->functions[row].label,
                                  caveat(profile_precision_of(report->profile, row) != EXACT));
        *ARRAY_PUSH(&benchmarks) = (struct benchmark){ name, &graph->inclusive, row };
    }
    ARRAY_FREE(&ranking.rows);
    free(program);
    return benchmarks;
}

static void free_benchmarks(benchmark_list *benchmarks)
{
    ARRAY_FOR_EACH (benchmark, benchmarks)
        free(benchmark->name);
    ARRAY_FREE(benchmarks);
}

/* A long name loses its middle to checksums of the whole, which keep it distinct and the same from run to run. */
static char *bencher_name(const char *name)
{
    size_t length = strlen(name);

    if (length <= BENCHER_NAME_BYTES)
        return alloc_string(name);

    const uint8_t *bytes = (const uint8_t *)name;
    const char *tail = name + display_prefix_length(name, length - KEPT_TAIL_BYTES);
    char *ending = alloc_printf("...%08lx%08lx...%s", crc32_z(0, bytes, length), adler32_z(1, bytes, length), tail);
    int head_length = (int)display_prefix_length(name, BENCHER_NAME_BYTES - strlen(ending));
    char *shortened = alloc_printf("%.*s%s", head_length, name, ending);
    free(ending);
    return shortened;
}

/* Writes the Bencher Metric Format. */
void report_write_bencher(const struct report *report, FILE *out)
{
    benchmark_list benchmarks = list_benchmarks(report);
    json_t *file = json_object();

    ARRAY_FOR_EACH (benchmark, &benchmarks) {
        json_t *measures = json_costs(report->profile, benchmark->costs, benchmark->row), *value;
        const char *event;
        json_object_foreach(measures, event, value)
            json_object_set_new(measures, event, json_pack("{s:O}", "value", value));

        char *name = bencher_name(benchmark->name);
        json_object_set_new(file, name, measures);
        free(name);
    }
    json_write_file(file, out);
    free_benchmarks(&benchmarks);
}

/* For github-action-benchmark's tool `customSmallerIsBetter`. */
void report_write_github_benchmark(const struct report *report, FILE *out)
{
    benchmark_list benchmarks = list_benchmarks(report);
    size_t event = report->options.event;
    json_t *file = json_array();

    ARRAY_FOR_EACH (benchmark, &benchmarks)
        json_array_append_new(file, json_pack("{s:s, s:o, s:I}", "name", benchmark->name, "unit",
                                              json_text(report->profile->events.items[event]), "value",
                                              (json_int_t)cost_row(benchmark->costs, benchmark->row)[event]));
    json_write_file(file, out);
    free_benchmarks(&benchmarks);
}
