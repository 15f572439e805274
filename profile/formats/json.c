/* The report for scripts. Rows are written as they are made, one on each line, so a large one needs little memory. */
#include "profile/formats/formats.h"

#include <inttypes.h>

#include "profile/formats/json_values.h"
#include "profile/names/names.h"
#include "profile/report/breakdown.h"
#include "profile/report/data.h"
#include "profile/report/origin.h"
#include "profile/report/split.h"

enum {
    JSON_FORMAT = 1, /* The version of the JSON's layout, which is written as `format`. */
};

static const char *const ending_names[] = {
    [ENDING_EXIT] = "exit",
    [ENDING_SIGNAL] = "signal",
    [ENDING_INSTRUCTION_LIMIT] = "max-instructions",
    [ENDING_TIMEOUT] = "timeout",
    [ENDING_STOP_SYMBOL] = "stop-at",
    [ENDING_INTERRUPTED] = "interrupted",
    [ENDING_DEADLOCK] = "deadlock",
    [ENDING_DUMP] = "dump",
    [ENDING_OTHER] = "other",
    [ENDING_FINAL_LOOP] = "final-loop",
    [ENDING_MERGED] = "merged",
    [ENDING_EXPECTED_TEXT] = "expect",
    [ENDING_MISSING_TEXT] = "missing-text",
    [ENDING_RUN_FOR] = "run-for",
    [ENDING_FAIL_SYMBOL] = "fail-at",
    [ENDING_ERROR_HANDLER] = "error-handler",
    [ENDING_MASKED_LOOP] = "masked-loop",
    [ENDING_UNKNOWN_LOOP] = "unknown-loop",
    [ENDING_RESET_LOOP] = "reset-loop",
    [ENDING_STOP_AFTER] = "stop-after",
    [ENDING_NO_WINDOW] = "no-window",
    [ENDING_SHORT_WINDOW] = "short-window",
};

/* An address is a string, because many readers hold numbers as doubles. */
static json_t *address_value(uint64_t address)
{
    return json_sprintf("0x%" PRIx64, address);
}

static json_t *ending_value(const struct profile_run *run)
{
    json_t *ending = json_pack("{s:s}", "reason", ending_names[run->ending]);

    if (run->ending == ENDING_EXIT || run->ending == ENDING_SIGNAL)
        json_object_set_new(ending, run->ending == ENDING_EXIT ? "status" : "signal", json_integer(run->ending_code));
    if (run->label)
        json_object_set_new(ending, "label", json_text(run->label));
    return ending;
}

static json_t *object_value(const struct profile_object *object)
{
    json_t *value = json_object();

    json_object_set_new(value, "name", json_text(object->name));
    json_object_set_new(value, "arch", object->arch[0] ? json_text(object->arch) : json_null());
    json_object_set_new(value, "build_id", object->build_id[0] ? json_text(object->build_id) : json_null());
    return value;
}

static json_t *shared_names_value(struct aliases aliases)
{
    json_t *value = json_array();

    for (uint32_t i = 0; i < aliases.shared_count; i++) {
        char *name = display_name(aliases.symbols[i]);
        json_array_append_new(value, json_string(name));
        free(name);
    }
    return value;
}

static json_t *function_value(const struct graph *graph, uint32_t row)
{
    const struct profile *profile = graph->profile;
    const struct profile_function *function = &profile->functions.items[row];
    json_t *value = json_object();

    json_object_set_new(value, "id", json_integer(row));
    json_object_set_new(value, "name", json_string(graph->functions[row].own_name));
    json_object_set_new(value, "symbol", json_text(function->symbol));
    if (function->aliases.shared_count > 0)
        json_object_set_new(value, "also", shared_names_value(function->aliases));
    json_object_set_new(value, "object", json_text(profile_object_of(profile, row)->name));
    json_object_set_new(value, "address", address_value(function->start));
    json_object_set_new(value, "calls", json_integer(graph->functions[row].calls));
    json_object_set_new(value, "self", json_costs(profile, &graph->self, row));
    json_object_set_new(value, "inclusive", json_costs(profile, &graph->inclusive, row));
    json_mark_inexact(value, function->precision);
    return value;
}

static json_t *edge_value(const struct graph *graph, size_t row)
{
    const struct graph_edge *edge = &graph->edges.items[row];
    json_t *value = json_object();

    json_object_set_new(value, "caller", json_string(graph->functions[edge->caller].own_name));
    json_object_set_new(value, "callee", json_string(graph->functions[edge->callee].own_name));
    json_object_set_new(value, "caller_id", json_integer(edge->caller));
    json_object_set_new(value, "callee_id", json_integer(edge->callee));
    json_object_set_new(value, "count", json_integer(edge->calls > 0 ? edge->calls : edge->slides));
    if (edge->calls > 0) {
        json_object_set_new(value, "tail_calls", json_integer(edge->tail_calls));
        json_object_set_new(value, "recursive_calls", json_integer(edge->recursive_calls));
    }
    json_object_set_new(value, "inclusive", json_costs(graph->profile, &graph->edge_inclusive, row));
    json_mark_inexact(value, edge->precision);
    return value;
}

static void write_value(json_t *value, FILE *out)
{
    json_dumpf(value, out, JSON_ENCODE_ANY);
    json_decref(value);
}

static void write_member(const char *key, json_t *value, FILE *out)
{
    fprintf(out, ",\n \"%s\": ", key);
    write_value(value, out);
}

static void start_row(size_t position, FILE *out)
{
    fputs(position == 0 ? "\n  " : ",\n  ", out);
}

static void write_row(size_t position, json_t *value, FILE *out)
{
    start_row(position, out);
    write_value(value, out);
}

static void write_objects(const struct profile *profile, FILE *out)
{
    fputs(",\n \"objects\": [", out);
    for (size_t row = 0; row < profile->objects.count; row++)
        write_row(row, object_value(&profile->objects.items[row]), out);
    fputs("]", out);
}

static void write_functions(const struct report *report, FILE *out)
{
    struct ranking ranking = report_rank_functions(report, &report->graph.self);

    fputs(",\n \"functions\": [", out);
    for (size_t i = 0; i < ranking.rows.count; i++)
        write_row(i, function_value(&report->graph, ranking.rows.items[i]), out);
    fputs("]", out);
    ARRAY_FREE(&ranking.rows);
}

/* Writes the edges that have calls, or else those that have only slides. */
static void write_edges(const struct report *report, const char *key, bool with_calls, FILE *out)
{
    const struct graph *graph = &report->graph;
    size_t written = 0;

    fprintf(out, ",\n \"%s\": [", key);
    ARRAY_FOR_EACH (edge, &graph->edges) {
        bool is_shown = report_shows_function(report, edge->caller) || report_shows_function(report, edge->callee);
        if (is_shown && (edge->calls > 0) == with_calls)
            write_row(written++, edge_value(graph, edge - graph->edges.items), out);
    }
    fputs("]", out);
}

/* Writes `before`, and then text from display_text as a JSON string. Only quotes and backslashes are left to escape. */
static void write_shown(const char *before, const char *shown, FILE *out)
{
    fputs_unlocked(before, out);
    fputc_unlocked('"', out);
    for (; *shown; shown++) {
        if (*shown == '"' || *shown == '\\')
            fputc_unlocked('\\', out);
        fputc_unlocked(*shown, out);
    }
    fputc_unlocked('"', out);
}

static void write_text(const char *before, const char *text, FILE *out)
{
    char *shown = display_text(text);

    write_shown(before, shown, out);
    free(shown);
}

static void write_optional_number(const char *before, bool is_present, uint64_t number, FILE *out)
{
    fputs_unlocked(before, out);
    if (is_present)
        fprintf(out, "%" PRIu64, number);
    else
        fputs_unlocked("null", out);
}

static void write_origin(const struct graph *graph, const struct profile_pc *pc, enum report_unit unit, FILE *out)
{
    struct origin origin = origin_of(graph->profile, pc->place);

    if (unit == BY_LINE || unit == BY_PC || unit == BY_FILE) {
        char *path = origin.file ? source_file_path(origin.file) : NULL;
        if (path)
            write_text(", \"file\": ", path, out);
        else
            fputs_unlocked(", \"file\": null", out);
        free(path);
    }
    if (unit == BY_LINE || unit == BY_PC)
        write_optional_number(", \"line\": ", origin.file, origin.line, out);
    if (unit == BY_LINE || unit == BY_PC || unit == BY_INLINE) {
        const struct lines *lines = &graph->profile->lines;
        char *inlined = origin.symbol != LINES_NONE ? display_name(lines->symbols.items[origin.symbol]) : NULL;
        write_shown(", \"function\": ", inlined ? inlined : graph->functions[pc->function].own_name, out);
        fputs_unlocked(inlined ? ", \"inlined\": true" : ", \"inlined\": false", out);
        free(inlined);
    }
}

/* Writes a row by hand. A large program has a million, which Jansson would take seconds to build and dump. */
static void write_breakdown_row(const struct graph *graph, const struct breakdown *breakdown, size_t row, FILE *out)
{
    const struct profile *profile = graph->profile;
    const struct profile_pc *pc = breakdown->rows.items[row];

    write_text("{\"object\": ", profile_object_of(profile, pc->function)->name, out);
    write_origin(graph, pc, breakdown->unit, out);
    if (breakdown->unit == BY_PC) {
        fprintf(out, ", \"function_id\": %" PRIu32 ", \"address\": \"0x%" PRIx64 "\"", pc->function, pc->address);
        write_optional_number(", \"taken\": ", pc->is_branch, pc->taken, out);
    }
    for (size_t event = 0; event < profile->events.count; event++) {
        write_text(event == 0 ? ", \"self\": {" : ", ", profile->events.items[event], out);
        fprintf(out, ": %" PRIu64, cost_row(&breakdown->costs, row)[event]);
    }
    fputs_unlocked(breakdown->is_inexact[row] ? "}, \"inexact\": [\"self\"]}" : "}}", out);
}

static void write_breakdown(const struct report *report, FILE *out)
{
    struct breakdown breakdown;

    breakdown_init(&breakdown, report);
    struct ranking ranking = report_rank(report, &breakdown.costs, breakdown.rows.count, NULL);
    write_member("by", json_string(report_unit_names[breakdown.unit]), out);
    fputs(",\n \"rows\": [", out);
    for (size_t i = 0; i < ranking.rows.count; i++) {
        start_row(i, out);
        write_breakdown_row(&report->graph, &breakdown, ranking.rows.items[i], out);
    }
    fputs("]", out);
    ARRAY_FREE(&ranking.rows);
    breakdown_free(&breakdown);
}

static json_t *datum_value(const struct profile *profile, const struct profile_datum *datum)
{
    bool has_object = datum->object != PROFILE_NONE, has_extent = datum->size > 0;
    char *name = datum_display_name(datum);
    json_t *value = json_object(), *costs = json_object();

    for (size_t column = 0; column < DATA_EVENT_COUNT; column++) {
        if (data_has_column(profile, column))
            json_object_set_new(costs, data_event_names[column], json_integer(datum->costs.counts[column]));
    }
    json_object_set_new(value, "kind", json_string(datum_kind_names[datum->kind]));
    json_object_set_new(value, "name", json_string(name));
    json_object_set_new(value, "symbol", datum_is_variable(datum) ? json_text(datum->name) : json_null());
    json_object_set_new(value, "object",
                        has_object ? json_text(profile->objects.items[datum->object].name) : json_null());
    json_object_set_new(value, "address", has_extent ? address_value(datum->address) : json_null());
    json_object_set_new(value, "size", has_extent ? json_integer(datum->size) : json_null());
    json_object_set_new(value, "self", costs);
    free(name);
    return value;
}

static void write_data(const struct report *report, FILE *out)
{
    const struct profile *profile = report->profile;
    struct ranking ranking = data_rank(report);

    write_member("by", json_string(report_unit_names[BY_DATA]), out);
    fputs(",\n \"rows\": [", out);
    for (size_t i = 0; i < ranking.rows.count; i++)
        write_row(i, datum_value(profile, &profile->data.items[ranking.rows.items[i]]), out);
    fputs("]", out);
    ARRAY_FREE(&ranking.rows);
}

static json_t *part_functions_value(const struct report *report, const struct split_part *part)
{
    struct ranking ranking = split_rank(report, part);
    json_t *functions = json_array();

    ARRAY_FOR_EACH (row, &ranking.rows) {
        const struct split_function *function = &part->functions.items[*row];
        json_t *value = json_object();
        json_object_set_new(value, "id", json_integer(function->function));
        json_object_set_new(value, "name", json_string(report->graph.functions[function->function].own_name));
        json_object_set_new(value, "calls", json_integer(function->calls));
        json_object_set_new(value, "self", json_costs(report->profile, &part->self, *row));
        json_object_set_new(value, "inclusive", json_costs(report->profile, &part->inclusive, *row));
        json_mark_inexact(value, function->precision);
        json_array_append_new(functions, value);
    }
    ARRAY_FREE(&ranking.rows);
    return functions;
}

static json_t *part_value(const struct profile *profile, enum report_unit kind, size_t row)
{
    if (kind == BY_PROCESS) {
        const struct profile_process *process = &profile->processes.items[row];
        return json_pack("{s:i, s:i, s:o, s:o, s:o*}", "id", process->id, "parent", process->parent_id, "program",
                         json_text(process->program), "name", json_text(profile_process_name(process)), "title",
                         process->title ? json_text(process->title) : NULL);
    }
    const struct profile_thread *thread = &profile->threads.items[row];
    return json_pack("{s:i, s:i, s:o}", "id", thread->id, "process", profile->processes.items[thread->process].id,
                     "name", json_text(thread->name));
}

static void write_parts(const struct report *report, enum report_unit kind, FILE *out)
{
    const struct graph *graph = &report->graph;
    struct split split;

    split_init(&split, graph->profile, kind);
    fprintf(out, ",\n \"%s\": [", kind == BY_THREAD ? "threads" : "processes");
    for (size_t row = 0; row < split.count; row++) {
        json_t *value = part_value(graph->profile, kind, row);
        json_object_set_new(value, "totals", json_costs(graph->profile, &split.totals, row));
        json_mark_inexact(value, split.parts[row].has_inexact_totals ? INEXACT_ALL : EXACT);
        if (kind == report->options.unit)
            json_object_set_new(value, "functions", part_functions_value(report, &split.parts[row]));
        write_row(row, value, out);
    }
    fputs("]", out);
    split_free(&split);
}

static json_t *texts_value(const text_list *texts)
{
    json_t *values = json_array();

    ARRAY_FOR_EACH (text, texts)
        json_array_append_new(values, json_text(*text));
    return values;
}

static json_t *interrupt_value(const struct graph *graph, const struct profile_interrupt *interrupt)
{
    uint32_t handler = interrupt->function;
    bool has_handler = handler != PROFILE_NONE;
    json_t *value = json_object();

    json_object_set_new(value, "number", json_integer(interrupt->number));
    json_object_set_new(value, "name", json_text(interrupt->name));
    json_object_set_new(value, "handler", has_handler ? json_string(graph->functions[handler].own_name) : json_null());
    json_object_set_new(value, "handler_id", has_handler ? json_integer(handler) : json_null());
    json_object_set_new(value, "calls", json_integer(interrupt->calls));
    json_object_set_new(value, "cycles", json_integer(interrupt->cycles));
    json_object_set_new(value, "best_cycles", json_integer(interrupt->best_cycles));
    json_object_set_new(value, "worst_cycles", json_integer(interrupt->worst_cycles));
    return value;
}

static void write_firmware(const struct graph *graph, FILE *out)
{
    const struct profile *profile = graph->profile;
    json_t *interrupts = json_array(), *stacks = json_array();

    ARRAY_FOR_EACH (row, &profile->interrupts)
        json_array_append_new(interrupts, interrupt_value(graph, row));
    ARRAY_FOR_EACH (row, &profile->stacks)
        json_array_append_new(stacks, json_pack("{s:o, s:o, s:I}", "name", json_text(row->name), "top",
                                                address_value(row->top), "peak_bytes", (json_int_t)row->peak_bytes));
    write_member("idle_cycles", json_integer(profile->idle_cycles), out);
    write_member("resets", json_integer(profile->resets), out);
    write_member("interrupts", interrupts, out);
    write_member("stacks", stacks, out);
    write_member("assumptions", texts_value(&profile->assumptions), out);
}

void report_write_json(const struct report *report, FILE *out)
{
    const struct profile *profile = report->profile;
    enum report_unit unit = report->options.unit;

    fprintf(out, "{\"format\": %d", JSON_FORMAT);
    write_member("core", json_text(profile->run.core), out);
    if (profile->run.core_remark)
        write_member("core_remark", json_text(profile->run.core_remark), out);
    if (profile->run.board)
        write_member("board", json_text(profile->run.board), out);
    write_member("model_version", json_integer(profile->run.model_version), out);
    write_member("timing", json_text(profile->run.timing), out);
    write_member("ending", ending_value(&profile->run), out);
    write_member("totals", json_costs(profile, &report->graph.total, 0), out);
    if (profile->has_inexact_totals)
        write_member("inexact", json_pack("[s]", "totals"), out);
    write_member("guesses", json_integer(profile->guesses), out);
    write_member("folded", json_costs(profile, &report->graph.folded, 0), out);
    write_member("truncated", json_costs(profile, &report->graph.truncated, 0), out);
    write_member("outside_inputs", texts_value(&profile->outside_inputs), out);
    if (profile->stacks.count > 0)
        write_firmware(&report->graph, out);
    write_objects(profile, out);
    write_parts(report, BY_PROCESS, out);
    write_parts(report, BY_THREAD, out);
    if (unit == BY_DATA)
        write_data(report, out);
    else if (unit != BY_FUNCTION && unit != BY_THREAD && unit != BY_PROCESS)
        write_breakdown(report, out);
    write_functions(report, out);
    write_edges(report, "arcs", true, out);
    write_edges(report, "slides", false, out);
    fputs("}\n", out);
}
