/* The timeline in the Trace Event Format, which Perfetto opens: a track for each thread, with its stacks. */
#include "profile/formats/formats.h"
#include "profile/formats/json_values.h"
#include "support/base/alloc.h"

enum {
    MAX_DEPTH = 200, /* Deeper frames are left out. */
};

typedef ARRAY(uint32_t) row_path;

struct track {
    row_path open; /* The functions of the slices that have begun, outermost first. */
    uint64_t end;  /* The cycle at which the thread's latest span ends. */
};

struct trace {
    const struct report *report;
    FILE *out;
    bool has_events;
};

/* Writes and releases one event. A whole trace as one JSON value would take a hundred times the memory of its text. */
static void write_event(struct trace *trace, json_t *event)
{
    fputs(trace->has_events ? ",\n" : "\n", trace->out);
    json_dumpf(event, trace->out, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(event);
    trace->has_events = true;
}

/* The phase is the format's: "M" for metadata, "B" to begin a slice, and "E" to end one. `name` may be null. */
static json_t *new_event(const struct profile *profile, uint32_t thread, const char *phase, json_t *name)
{
    const struct profile_thread *row = &profile->threads.items[thread];

    return json_pack("{s:s, s:I, s:I, s:o*}", "ph", phase, "pid", (json_int_t)profile->processes.items[row->process].id,
                     "tid", (json_int_t)row->id, "name", name);
}

static void write_name(struct trace *trace, uint32_t thread, const char *of_what, const char *name)
{
    json_t *event = new_event(trace->report->profile, thread, "M", json_string(of_what));

    json_object_set_new(event, "args", json_pack("{s:o}", "name", json_text(name)));
    write_event(trace, event);
}

/* Begins a slice, or with a null name ends the innermost. */
static void write_slice_boundary(struct trace *trace, uint32_t thread, uint64_t cycle, const char *name)
{
    const struct profile *profile = trace->report->profile;
    json_t *event = new_event(profile, thread, name ? "B" : "E", name ? json_string(name) : NULL);

    /* Time stamps are in microseconds. */
    json_object_set_new(event, "ts", json_real((double)cycle / profile->timeline.mhz));
    write_event(trace, event);
}

static void end_slices(struct trace *trace, uint32_t thread, struct track *track, size_t depth)
{
    for (; track->open.count > depth; track->open.count--)
        write_slice_boundary(trace, thread, track->end, NULL);
}

/* The node and its ancestors, innermost first. Where nothing was counted, the path is PROFILE_NONE alone. */
static row_path find_path(const struct profile *profile, uint32_t node)
{
    row_path path = { 0 };

    do {
        *ARRAY_PUSH(&path) = node;
        node = node == PROFILE_NONE ? node : profile->nodes.items[node].parent;
    } while (node != PROFILE_NONE);
    return path;
}

/* Keeps the slices that the span's stack shares with the track's open ones, unless the thread paused in between. */
static void write_span(struct trace *trace, struct track *track, const struct profile_span *span)
{
    const struct profile *profile = trace->report->profile;
    row_path path = find_path(profile, span->node);

    if (span->start != track->end)
        end_slices(trace, span->thread, track, 0);
    for (size_t depth = 0; depth < MIN(path.count, MAX_DEPTH); depth++) {
        uint32_t node = path.items[path.count - 1 - depth], function = profile_node_function(profile, node);
        if (depth < track->open.count && track->open.items[depth] == function)
            continue;
        end_slices(trace, span->thread, track, depth);
        write_slice_boundary(trace, span->thread, span->start,
                             function != PROFILE_NONE ? trace->report->graph.functions[function].label
                                                      : profile_gap_name(profile, node));
        *ARRAY_PUSH(&track->open) = function;
    }
    end_slices(trace, span->thread, track, path.count);
    track->end = span->start + span->cycles;
    ARRAY_FREE(&path);
}

void report_write_trace(const struct report *report, FILE *out)
{
    const struct profile *profile = report->profile;
    struct track *tracks = alloc_zeroed(profile->threads.count, sizeof *tracks);
    struct trace trace = { .report = report, .out = out };

    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
    for (uint32_t thread = 0; thread < profile->threads.count; thread++) {
        const struct profile_thread *row = &profile->threads.items[thread];
        write_name(&trace, thread, "process_name", profile_process_name(&profile->processes.items[row->process]));
        write_name(&trace, thread, "thread_name", row->name);
    }
    ARRAY_FOR_EACH (span, &profile->timeline.spans)
        write_span(&trace, &tracks[span->thread], span);
    for (uint32_t thread = 0; thread < profile->threads.count; thread++) {
        end_slices(&trace, thread, &tracks[thread], 0);
        ARRAY_FREE(&tracks[thread].open);
    }
    fputs("\n]}\n", out);
    free(tracks);
}
