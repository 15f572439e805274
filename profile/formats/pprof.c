/*
 * The report for pprof: its profile.proto, compressed with gzip.
 *
 * A pprof sample has both a stack and an instruction, but a profile has costs by stack and by instruction separately.
 * So each of a function's stacks takes cost from the function's instructions, in order, until it has its own total.
 * Sums by stack and sums by line are then both exact, but which line a stack gets is arbitrary. The cost that the
 * instructions have left goes to the folded stacks, below a frame [folded].
 */
#include <string.h>
#include <zlib.h>

#include "profile/formats/formats.h"
#include "profile/formats/protobuf.h"
#include "profile/names/names.h"
#include "profile/report/origin.h"
#include "support/base/alloc.h"

#define FOLDED_COMMENT "Light stacks were folded, so cumulative costs may be too low; `sim report` has the exact ones."

/* The numbers of the fields in profile.proto, as MESSAGE_FIELD. The four MAPPING_HAS_ flags are consecutive there. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_COMMENT = 13,
    PROFILE_DEFAULT_SAMPLE_TYPE = 14,

    TYPE_NAME = 1,
    TYPE_UNIT = 2,

    SAMPLE_LOCATIONS = 1,
    SAMPLE_VALUES = 2,

    MAPPING_ID = 1,
    MAPPING_LIMIT = 3,
    MAPPING_FILE = 5,
    MAPPING_BUILD_ID = 6,
    MAPPING_HAS_FUNCTIONS = 7,
    MAPPING_HAS_FILES = 8,
    MAPPING_HAS_LINES = 9,
    MAPPING_HAS_INLINED_FRAMES = 10,

    LOCATION_ID = 1,
    LOCATION_MAPPING = 2,
    LOCATION_ADDRESS = 3,
    LOCATION_LINE = 4,

    LINE_FUNCTION = 1,
    LINE_NUMBER = 2,

    FUNCTION_ID = 1,
    FUNCTION_NAME = 2,
    FUNCTION_FILE = 4,
};

enum {
    GZIP_WINDOW_BITS = 16 + MAX_WBITS, /* The 16 asks zlib for gzip's header in place of its own. */
    CHUNK_SIZE = 1 << 16,
};

/* Frames that stand for no function. Their numbers follow those of the profile's functions. */
enum {
    TRUNCATED_FRAME,
    FOLDED_FRAME,
    EXTRA_FRAME_COUNT,
};

struct pprof {
    const struct graph *graph;
    const struct profile *profile;
    FILE *out;
    z_stream gzip;
    protobuf file;             /* The part of the file that is not compressed yet. */
    protobuf inner, innermost; /* Scratch for a message of the file, and for one nested in that. */
    uint64_t string_count, location_count;
    uint64_t *call_sites; /* For each arc, the location of its site. */
    /* The location of the first function's start. Those of the other functions and of the extra frames follow. */
    uint64_t first_function_location;

    protobuf callers;          /* The locations of the stack whose samples are being written. */
    struct cost_table pc_left; /* For each instruction, the cost that is in no sample yet. */
    /*
     * Not costs, but rows of `pcs`: by function and event, the first instruction that has any cost left. A last row is
     * for all functions.
     */
    struct cost_table next_pc;
};

static void compress_pending(struct pprof *p, int flush)
{
    uint8_t chunk[CHUNK_SIZE];

    p->gzip.next_in = p->file.items;
    p->gzip.avail_in = p->file.count;
    do {
        p->gzip.next_out = chunk;
        p->gzip.avail_out = sizeof chunk;
        deflate(&p->gzip, flush);
        fwrite(chunk, 1, sizeof chunk - p->gzip.avail_out, p->out);
    } while (p->gzip.avail_out == 0);
    p->file.count = 0;
}

static uint64_t add_string(struct pprof *p, const char *text)
{
    char *shown = display_text(text);

    protobuf_put_bytes(&p->file, PROFILE_STRING, shown, strlen(shown));
    free(shown);
    return p->string_count++;
}

static void add_sample_types(struct pprof *p, size_t default_event)
{
    uint64_t unit = add_string(p, "count");

    for (size_t event = 0; event < p->profile->events.count; event++) {
        uint64_t name = add_string(p, p->profile->events.items[event]);
        protobuf_put_number(&p->inner, TYPE_NAME, name);
        protobuf_put_number(&p->inner, TYPE_UNIT, unit);
        protobuf_put_message(&p->file, PROFILE_SAMPLE_TYPE, &p->inner);
        if (event == default_event)
            protobuf_put_number(&p->file, PROFILE_DEFAULT_SAMPLE_TYPE, name);
    }
}

/* Adds a mapping for each object. Without its HAS_ flags, pprof would look for the binary and use its own names. */
static void add_mappings(struct pprof *p)
{
    ARRAY_FOR_EACH (object, &p->profile->objects) {
        protobuf_put_number(&p->inner, MAPPING_ID, object - p->profile->objects.items + 1);
        protobuf_put_number(&p->inner, MAPPING_LIMIT, INT64_MAX);
        protobuf_put_number(&p->inner, MAPPING_FILE, add_string(p, object->name));
        protobuf_put_number(&p->inner, MAPPING_BUILD_ID, add_string(p, object->build_id));
        for (unsigned flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_INLINED_FRAMES; flag++)
            protobuf_put_number(&p->inner, flag, true);
        protobuf_put_message(&p->file, PROFILE_MAPPING, &p->inner);
    }
}

static void add_function(struct pprof *p, uint32_t row, const char *name, const struct source_file *file)
{
    char *path = file ? source_file_path(file) : NULL;

    protobuf_put_number(&p->inner, FUNCTION_ID, row + UINT64_C(1));
    protobuf_put_number(&p->inner, FUNCTION_NAME, add_string(p, name));
    if (path)
        protobuf_put_number(&p->inner, FUNCTION_FILE, add_string(p, path));
    protobuf_put_message(&p->file, PROFILE_FUNCTION, &p->inner);
    free(path);
}

static struct origin outermost_origin(const struct profile *profile, uint32_t place)
{
    return origin_of(profile, lines_outermost(&profile->lines, place));
}

static void add_functions(struct pprof *p)
{
    const struct profile *profile = p->profile;
    bool *shares_name = graph_find_namesakes(p->graph);

    for (uint32_t row = 0; row < profile->functions.count; row++) {
        const struct graph_function *function = &p->graph->functions[row];
        size_t first = profile_first_pc(profile, row, 0);
        bool has_pcs = first < profile->pcs.count && profile->pcs.items[first].function == row;
        add_function(p, row, shares_name[row] ? function->label : function->name,
                     outermost_origin(profile, has_pcs ? profile->pcs.items[first].place : LINES_NONE).file);
        for (size_t event = 0; event < profile->events.count; event++)
            cost_row(&p->next_pc, row)[event] = first;
    }
    add_function(p, profile->functions.count + TRUNCATED_FRAME, TRUNCATED_NAME, NULL);
    add_function(p, profile->functions.count + FOLDED_FRAME, FOLDED_NAME, NULL);
    free(shares_name);
}

static uint64_t add_location(struct pprof *p, uint32_t function, uint64_t address, uint32_t place)
{
    protobuf_put_number(&p->inner, LOCATION_ID, ++p->location_count);
    if (function < p->profile->functions.count)
        protobuf_put_number(&p->inner, LOCATION_MAPPING, p->profile->functions.items[function].object + 1);
    protobuf_put_number(&p->inner, LOCATION_ADDRESS, address);
    protobuf_put_number(&p->innermost, LINE_FUNCTION, function + UINT64_C(1));
    protobuf_put_number(&p->innermost, LINE_NUMBER, outermost_origin(p->profile, place).line);
    protobuf_put_message(&p->inner, LOCATION_LINE, &p->innermost);
    protobuf_put_message(&p->file, PROFILE_LOCATION, &p->inner);
    return p->location_count;
}

/* The instructions' locations come first, so that the location of each is its row plus 1. */
static void add_locations(struct pprof *p)
{
    const struct profile *profile = p->profile;

    ARRAY_FOR_EACH (pc, &profile->pcs)
        add_location(p, pc->function, pc->address, pc->place);
    ARRAY_FOR_EACH (arc, &profile->arcs) {
        if (arc->kind != ARC_ROOT)
            p->call_sites[arc - profile->arcs.items] =
                add_location(p, arc->caller, arc->site, profile_place_at(profile, arc->caller, arc->site));
    }
    p->first_function_location = p->location_count + 1;
    for (uint32_t row = 0; row < profile->functions.count + EXTRA_FRAME_COUNT; row++)
        add_location(p, row, row < profile->functions.count ? profile->functions.items[row].start : 0, LINES_NONE);
}

/* The location in a node's parent that it was called from. A folded node has no one site. */
static uint64_t called_from(const struct pprof *p, const struct profile_node *node)
{
    uint32_t caller = profile_node_function(p->profile, node->parent);

    if (caller == PROFILE_NONE)
        return p->first_function_location + p->profile->functions.count + TRUNCATED_FRAME;
    return node->arc == PROFILE_NONE ? p->first_function_location + caller : p->call_sites[node->arc];
}

/* Sets `callers` to the locations on a node's stack, innermost first. */
static void list_callers(struct pprof *p, const struct profile_node *node)
{
    p->callers.count = 0;
    if (node->arc == PROFILE_NONE)
        protobuf_put_varint(&p->callers, p->first_function_location + p->profile->functions.count + FOLDED_FRAME);
    for (; node->parent != PROFILE_NONE; node = &p->profile->nodes.items[node->parent])
        protobuf_put_varint(&p->callers, called_from(p, node));
}

static void add_sample(struct pprof *p, size_t pc, const uint64_t *values)
{
    protobuf_put_varint(&p->innermost, pc + 1);
    writer_bytes(&p->innermost, p->callers.items, p->callers.count);
    protobuf_put_message(&p->inner, SAMPLE_LOCATIONS, &p->innermost);
    for (size_t event = 0; event < p->profile->events.count; event++)
        protobuf_put_varint(&p->innermost, values[event]);
    protobuf_put_message(&p->inner, SAMPLE_VALUES, &p->innermost);
    protobuf_put_message(&p->file, PROFILE_SAMPLE, &p->inner);
    if (p->file.count >= CHUNK_SIZE)
        compress_pending(p, Z_NO_FLUSH);
}

/* The first instruction before `end` that has any of a wanted event left; SIZE_MAX if there is none. */
static size_t next_pc_with_cost(struct pprof *p, uint64_t *next_pcs, size_t end, const uint64_t *wanted)
{
    size_t first = SIZE_MAX;

    for (size_t event = 0; event < p->profile->events.count; event++) {
        uint64_t *pc = &next_pcs[event];
        while (*pc < end && cost_row(&p->pc_left, *pc)[event] == 0)
            ++*pc;
        if (wanted[event] > 0 && *pc < end)
            first = MIN(first, *pc);
    }
    return first;
}

/*
 * Fills a node's cost with samples of its function's instructions, or for a folded node those of any function. `wanted`
 * and `taken` are scratch, with a value for each event.
 */
static void add_samples_of_node(struct pprof *p, uint32_t node, uint64_t *wanted, uint64_t *taken)
{
    const struct profile *profile = p->profile;
    uint32_t function = profile_node_function(profile, node);
    /* A folded node's function is PROFILE_NONE, which MIN turns into the last row, the one for all functions. */
    uint64_t *next_pcs = cost_row(&p->next_pc, MIN(function, profile->functions.count));
    size_t end = function == PROFILE_NONE ? profile->pcs.count : profile_first_pc(profile, function + 1, 0);

    memcpy(wanted, cost_row(&profile->node_costs, node), profile->events.count * sizeof *wanted);
    list_callers(p, &profile->nodes.items[node]);
    for (size_t pc; (pc = next_pc_with_cost(p, next_pcs, end, wanted)) != SIZE_MAX;) {
        for (size_t event = 0; event < profile->events.count; event++) {
            taken[event] = MIN(wanted[event], cost_row(&p->pc_left, pc)[event]);
            wanted[event] -= taken[event];
            cost_row(&p->pc_left, pc)[event] -= taken[event];
        }
        add_sample(p, pc, taken);
    }
}

/* The folded nodes come last, since they take what the other nodes have left of the instructions' costs. */
static void add_samples(struct pprof *p)
{
    const struct profile *profile = p->profile;
    size_t events = profile->events.count;
    uint64_t *wanted = alloc_zeroed(events, sizeof *wanted), *taken = alloc_zeroed(events, sizeof *taken);

    for (uint32_t node = 0; node < profile->nodes.count; node++) {
        if (profile->nodes.items[node].arc != PROFILE_NONE)
            add_samples_of_node(p, node, wanted, taken);
    }
    for (uint32_t node = 0; node < profile->nodes.count; node++) {
        if (profile_node_is_folded(profile, node))
            add_samples_of_node(p, node, wanted, taken);
    }
    free(taken);
    free(wanted);
}

static void *allocate_for_zlib(void *context, unsigned count, unsigned size)
{
    (void)context;
    return alloc_zeroed(count, size);
}

void report_write_pprof(const struct report *report, FILE *out)
{
    const struct profile *profile = report->profile;
    struct pprof p = {
        .graph = &report->graph,
        .profile = profile,
        .out = out,
        .gzip.zalloc = allocate_for_zlib,
        .call_sites = alloc_zeroed(profile->arcs.count, sizeof *p.call_sites),
        .pc_left = cost_table_create(profile->pcs.count, profile->events.count),
        .next_pc = cost_table_create(profile->functions.count + 1, profile->events.count),
    };

    for (size_t row = 0; row < profile->pcs.count; row++)
        cost_row_add(&p.pc_left, row, cost_row(&profile->pc_costs, row));
    deflateInit2(&p.gzip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
    add_string(&p, ""); /* The format requires string 0 to be empty. */
    add_sample_types(&p, report->options.event);
    if (cost_row(&report->graph.folded, 0)[EVENT_CYCLES] > 0)
        protobuf_put_number(&p.file, PROFILE_COMMENT, add_string(&p, FOLDED_COMMENT));
    add_mappings(&p);
    add_functions(&p);
    add_locations(&p);
    add_samples(&p);
    compress_pending(&p, Z_FINISH);
    deflateEnd(&p.gzip);

    ARRAY_FREE(&p.file);
    ARRAY_FREE(&p.inner);
    ARRAY_FREE(&p.innermost);
    ARRAY_FREE(&p.callers);
    free(p.call_sites);
    free(p.pc_left.values);
    free(p.next_pc.values);
}
