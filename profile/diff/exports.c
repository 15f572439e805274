/* A diff as JSON for scripts, as JUnit's XML for CI servers, and as a flame graph for a browser. */
#include "profile/diff/compare_stacks.h"
#include "profile/diff/diff.h"
#include "profile/formats/json_values.h"
#include "profile/formats/svg.h"
#include "profile/formats/xml.h"
#include "profile/model/figures.h"
#include "support/base/alloc.h"

enum {
    JSON_FORMAT = 1, /* The version of the JSON's layout, which is written as `format`. */
};

static json_t *both_values(const uint64_t values[SIDE_COUNT])
{
    return json_pack("{s:I, s:I, s:I}", "old", (json_int_t)values[OLD], "new", (json_int_t)values[NEW], "change",
                     (json_int_t)(values[NEW] - values[OLD]));
}

/* An object with the old value, the new value and the change of each event. json_costs gives the keys, in order. */
static json_t *both_costs(const struct diff *diff, const struct cost_table sides[SIDE_COUNT], size_t row)
{
    json_t *costs = json_costs(diff->comparison.profiles[NEW], &sides[NEW], row), *value;
    const char *name;
    size_t event = 0;

    json_object_foreach(costs, name, value)
    {
        const uint64_t values[] = { cost_row(&sides[OLD], row)[event], cost_row(&sides[NEW], row)[event] };
        json_object_set_new(costs, name, both_values(values));
        event++;
    }
    return costs;
}

static json_t *function_value(const struct diff *diff, uint32_t row)
{
    const struct comparison *c = &diff->comparison;
    const struct compared_function *function = &c->functions.items[row];
    const char *object = function->object[0] ? function->object : c->profiles[NEW]->objects.items[0].name;
    json_t *value =
        json_pack("{s:s, s:o, s:s, s:o, s:o, s:o}", "name", function->name, "object", json_text(object), "status",
                  diff_presence(function) ? diff_presence(function) : "changed", "calls", both_values(function->calls),
                  "self", both_costs(diff, c->self, row), "inclusive", both_costs(diff, c->inclusive, row));

    json_mark_inexact(value, function->has_inexact_inclusive ? INEXACT_INCLUSIVE : EXACT);
    return value;
}

void diff_write_json(const struct diff *diff, FILE *out)
{
    const struct comparison *c = &diff->comparison;
    json_t *remarks = json_array(), *endings = json_array(), *limits = json_array(), *functions = json_array();

    ARRAY_FOR_EACH (remark, &c->remarks)
        json_array_append_new(remarks, json_string(*remark));
    ARRAY_FOR_EACH (sentence, &diff->bad_endings)
        json_array_append_new(endings, json_string(*sentence));
    ARRAY_FOR_EACH (limit, &diff->limits) {
        json_t *value = json_pack("{s:s, s:s, s:b}", "limit", limit->text, "figure", limit->subject, "exceeded",
                                  limit->is_exceeded);
        json_object_update_new(value, both_values(limit->values));
        json_array_append_new(limits, value);
    }
    for (size_t i = 0; i < diff->shown; i++)
        json_array_append_new(functions, function_value(diff, diff->changed.items[i]));
    json_write_file(json_pack("{s:i, s:b, s:o, s:o, s:o, s:o, s:o}", "format", JSON_FORMAT, "passed",
                              diff_has_passed(diff), "bad_endings", endings, "remarks", remarks, "totals",
                              both_costs(diff, c->total, 0), "limits", limits, "functions", functions),
                    out);
}

static void write_failure(const struct limit *limit, const char *details, FILE *out)
{
    fputs("    <failure message=\"", out);
    xml_write_text(limit->subject, out);
    fprintf(out, " went from %s to %s (%s)\">", grouped(limit->values[OLD]).text, grouped(limit->values[NEW]).text,
            change_percent(limit->values[OLD], limit->values[NEW]).text);
    xml_write_lines(details, out);
    fputs("</failure>\n", out);
}

static void open_test_case(const char *program, const char *name, FILE *out)
{
    fputs("  <testcase classname=\"", out);
    xml_write_text(program, out);
    fputs("\" name=\"", out);
    xml_write_text(name, out);
    fputs("\">\n", out);
}

/* A test case for each limit, and one more if runs ended badly. */
void diff_write_junit(const struct diff *diff, FILE *out)
{
    const char *program = diff->comparison.profiles[NEW]->objects.items[0].name;
    bool has_bad_endings = diff->bad_endings.count > 0;
    char *details;
    size_t size;
    FILE *text = alloc_text_stream(&details, &size);

    diff_write_text(diff, text);
    fclose(text);
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n <testsuite name=\"sim diff\" tests=\"%zu\" "
            "failures=\"%zu\">\n",
            diff->limits.count + has_bad_endings, diff_exceeded_count(diff) + has_bad_endings);
    if (has_bad_endings) {
        open_test_case(program, "the runs end as before", out);
        fputs("    <failure message=\"", out);
        xml_write_text(diff->bad_endings.items[0], out);
        fputs("\">", out);
        xml_write_lines(details, out);
        fputs("</failure>\n  </testcase>\n", out);
    }
    ARRAY_FOR_EACH (limit, &diff->limits) {
        open_test_case(program, limit->text, out);
        if (limit->is_exceeded)
            write_failure(limit, details, out);
        fputs("  </testcase>\n", out);
    }
    fputs("  <system-out>", out);
    xml_write_lines(details, out);
    fputs("</system-out>\n </testsuite>\n</testsuites>\n", out);
    free(details);
}

struct old_flame {
    const struct old_stack *stacks;
    size_t event;
};

static uint32_t describe_change(const void *context, const struct stacks *stacks, uint32_t node, FILE *tooltip)
{
    const struct old_flame *flame = context;
    const struct old_stack *was = &flame->stacks[node];
    uint64_t old = was->cost, new = cost_row(&stacks->inclusive, node)[flame->event];
    bool is_inexact = stacks->nodes.items[node].is_inexact;

    fprintf(tooltip, "%s, was %s: %s%s (%s)", marked(new, is_inexact).text, marked(old, was->is_inexact).text,
            mark_if(is_inexact || was->is_inexact), change_amount(old, new).text, change_percent(old, new).text);
    return was->colour;
}

void diff_write_svg(const struct diff *diff, FILE *out)
{
    const struct comparison *c = &diff->comparison;
    uint64_t old = cost_row(&c->total[OLD], 0)[diff->event], new = cost_row(&c->total[NEW], 0)[diff->event];
    char *subtitle =
        alloc_printf("%s %s (%s)%s. Widths are those of the new run. Red stacks have grown, and blue ones shrunk.",
                     change_amount(old, new).text, diff_event_name(diff, diff->event), change_percent(old, new).text,
                     diff_verdict(diff));
    struct graph graph;
    struct stacks stacks;

    graph_init(&graph, c->profiles[NEW]);
    stacks_init(&stacks, &graph, STACKS_BY_NAME);
    struct old_stack *old_stacks = comparison_old_stacks(c, &stacks, diff->event);
    svg_write_flame(&(struct svg_flame){ &stacks, diff->event, c->profiles[NEW]->objects.items[0].name, subtitle,
                                         describe_change, &(struct old_flame){ old_stacks, diff->event } },
                    out);
    free(old_stacks);
    stacks_free(&stacks);
    graph_free(&graph);
    free(subtitle);
}
