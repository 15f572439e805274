/* Writes the misses of each variable, stack, heap and mapped file. */
#include "profile/text/data.h"

#include <inttypes.h>

#include "profile/report/data.h"
#include "profile/text/heading.h"
#include "support/base/alloc.h"
#include "support/text/strings.h"

/* Compares two indices into a profile's `data`, by object and name. */
static int compare_names(const void *left, const void *right, void *data)
{
    const struct profile_datum *a = (const struct profile_datum *)data + *(const uint32_t *)left;
    const struct profile_datum *b = (const struct profile_datum *)data + *(const uint32_t *)right;

    return a->object != b->object ? COMPARE(a->object, b->object) : strcmp(a->name, b->name);
}

/* For each datum, whether another in its object has its name, as static variables may. Release the result with free. */
static bool *find_namesakes(const struct profile *profile)
{
    size_t count = profile->data.count;
    uint32_t *order = alloc_zeroed(count, sizeof *order);
    bool *has_namesake = alloc_zeroed(count, sizeof *has_namesake);

    for (size_t row = 0; row < count; row++)
        order[row] = row;
    qsort_r(order, count, sizeof *order, compare_names, profile->data.items);
    for (size_t i = 1; i < count; i++) {
        if (compare_names(&order[i - 1], &order[i], profile->data.items) == 0)
            has_namesake[order[i - 1]] = has_namesake[order[i]] = true;
    }
    free(order);
    return has_namesake;
}

/* As with functions, the label has the address if the name needs it, and the object unless that is the executable. */
static void add_label(struct table *table, const struct profile *profile, const struct profile_datum *datum,
                      bool with_address)
{
    bool with_object = datum->object != PROFILE_NONE && datum->object != 0;
    char *name = datum_display_name(datum);
    char address[sizeof " at 0x" + 2 * sizeof datum->address] = "";

    if (with_address)
        snprintf(address, sizeof address, " at 0x%" PRIx64, datum->address);
    table_add(table, STYLE_PLAIN, "%s%s%s%s%s", name, datum->kind == DATUM_THREAD_LOCAL ? " (thread-local)" : "",
              address, with_object ? " in " : "", with_object ? profile->objects.items[datum->object].name : "");
    free(name);
}

static void add_column(struct table *table, enum column_kind kind, size_t column)
{
    char *title = alloc_string(data_event_names[column]);

    replace_every(title, '_', ' ');
    table_add_column(table, kind, title);
    free(title);
}

/* Whether the column is one of those that follow the column that rows are ranked by. */
static bool is_further_column(const struct report *report, size_t column)
{
    return column != data_ranked_column(report) && data_has_column(report->profile, column);
}

static void add_columns(const struct report *report, struct table *table)
{
    table_add_column(table, COLUMN_FIGURE, "");
    add_column(table, COLUMN_FIGURE, data_ranked_column(report));
    for (size_t column = 0; column < DATA_EVENT_COUNT; column++) {
        if (is_further_column(report, column))
            add_column(table, COLUMN_SPARE_FIGURE, column);
    }
    table_add_column(table, COLUMN_SPARE_FIGURE, "bytes");
    table_add_column(table, COLUMN_NAME, "data");
}

static void add_figures(const struct report *report, struct table *table, const struct profile_datum *datum,
                        uint64_t total)
{
    uint64_t ranked = datum->costs.counts[data_ranked_column(report)];

    table_add_percent(table, ranked, total);
    table_add_count(table, ranked);
    for (size_t column = 0; column < DATA_EVENT_COUNT; column++) {
        if (is_further_column(report, column))
            table_add_count(table, datum->costs.counts[column]);
    }
    if (datum->size > 0)
        table_add_count(table, datum->size);
    else
        table_skip(table, 1);
}

void text_write_data(const struct report *report, FILE *out)
{
    const struct profile *profile = report->profile;
    uint64_t miss_cycles = data_total(profile, DATA_MISS_CYCLES);
    uint64_t total = data_total(profile, data_ranked_column(report));

    if (profile->data.count == 0) {
        text_write_title(report, out, "No load or store missed a cache or waited for memory.");
        return;
    }

    struct ranking ranking = data_rank(report);
    bool *has_namesake = find_namesakes(profile);
    struct table table = { 0 };

    text_write_title(report, out, "Misses by data, which took %s cycles (%.2f%% of all)", grouped(miss_cycles).text,
                     percent_of(miss_cycles, cost_row(&report->graph.total, 0)[EVENT_CYCLES]));
    add_columns(report, &table);
    ARRAY_FOR_EACH (row, &ranking.rows) {
        add_figures(report, &table, &profile->data.items[*row], total);
        add_label(&table, profile, &profile->data.items[*row], has_namesake[*row]);
    }
    text_write_ranked(report, &table, &ranking, out);
    free(has_namesake);
}
