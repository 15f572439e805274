/*
 * Reads the bytes of sim.profile, with a function for each section. The file is not trusted: a value out of range fails
 * the reader, as a read past the end does, and the rest of its section is then skipped.
 */
#include "profile/store/format.h"

#include <ctype.h>
#include <elf.h>
#include <string.h>
#include <sys/gmon_out.h>
#include <zlib.h>

#include "profile/graph/inexact.h"
#include "support/base/alloc.h"
#include "support/bytes/reader.h"

#define RUN_AGAIN "copy it again, or repeat `sim run PROGRAM --profile`"

static void require(struct reader *in, bool condition)
{
    if (!condition)
        reader_fail(in);
}

/* Reads a number that must be less than the limit. Gives 0 if the reader fails. */
static uint64_t get_below(struct reader *in, uint64_t limit)
{
    uint64_t value = reader_uleb128(in);

    require(in, value < limit);
    return in->failed ? 0 : value;
}

/* Every row takes a byte at least, which bounds what a small file can make us allocate. */
static size_t get_row_count(struct reader *in)
{
    return get_below(in, MIN(in->left, PROFILE_NONE));
}

/* Reads an index below `count`, or PROFILE_NONE. The file has the index plus 1, or 0. */
static uint32_t get_optional_index(struct reader *in, size_t count)
{
    uint64_t value = get_below(in, count + 1);
    return value == 0 ? PROFILE_NONE : value - 1;
}

static const char *get_string(struct profile *profile, struct reader *in)
{
    return profile_keep_string(profile, reader_string(in));
}

static void get_strings(struct profile *profile, struct reader *in, text_list *list)
{
    for (size_t left = get_row_count(in); left > 0; left--)
        *ARRAY_PUSH(list) = get_string(profile, in);
}

static void get_costs(struct reader *in, struct cost_table *table, size_t rows, size_t event_count)
{
    /* Each value takes a byte at least. */
    require(in, rows <= in->left / event_count);
    if (in->failed)
        return;

    *table = cost_table_create(rows, event_count);
    for (size_t i = 0; i < rows * event_count; i++)
        table->values[i] = reader_uleb128(in);
}

/* An ending that a later release has added is read as ENDING_OTHER. */
static enum profile_ending get_ending(struct reader *in)
{
    uint64_t ending = reader_uleb128(in);
    return ending < ENDING_COUNT ? (enum profile_ending)ending : ENDING_OTHER;
}

static void get_run(struct profile *profile, struct reader *in)
{
    profile->run.core = get_string(profile, in);
    profile->run.model_version = reader_uleb128(in);
    profile->run.core_parameters = get_string(profile, in);
    profile->run.timing = get_string(profile, in);
    profile->run.ending = get_ending(in);
    profile->run.ending_code = reader_uleb128(in);
    profile->guesses = reader_uleb128(in);
}

static void get_events(struct profile *profile, struct reader *in)
{
    get_strings(profile, in, &profile->events);
    require(in, profile->events.count >= EVENT_BASIC_COUNT &&
                    strcmp(profile->events.items[EVENT_INSTRUCTIONS], "instructions") == 0 &&
                    strcmp(profile->events.items[EVENT_CYCLES], "cycles") == 0);
}

static void get_objects(struct profile *profile, struct reader *in)
{
    for (size_t left = get_row_count(in); left > 0; left--) {
        struct profile_object *object = ARRAY_PUSH(&profile->objects);
        object->name = get_string(profile, in);
        object->build_id = get_string(profile, in);
        object->arch = get_string(profile, in);
        object->word_size = get_below(in, sizeof(uint64_t) + 1);

        uint64_t flags = reader_uleb128(in);
        object->big_endian = flags & OBJECT_BIG_ENDIAN;
        object->big_endian_code = flags & OBJECT_BIG_ENDIAN_CODE;
        object->lacks_inlining = flags & OBJECT_LACKS_INLINING;
    }
    require(in, profile->objects.count > 0);
}

static void get_functions(struct profile *profile, struct reader *in)
{
    for (size_t left = get_row_count(in); left > 0; left--) {
        struct profile_function *function = ARRAY_PUSH(&profile->functions);
        function->symbol = get_string(profile, in);
        function->object = get_below(in, profile->objects.count);
        function->start = reader_uleb128(in);
        function->end = function->start + reader_uleb128(in);

        uint64_t flags = reader_uleb128(in);
        function->is_local = flags & FUNCTION_IS_LOCAL;
        function->is_unnamed = flags & FUNCTION_IS_UNNAMED;
    }
}

/* A row's function and address are stored as differences from the previous row's, the address modulo 2^64. */
static void get_pcs(struct profile *profile, struct reader *in)
{
    struct profile_pc pc = { .place = LINES_NONE };

    for (size_t left = get_row_count(in); left > 0; left--) {
        pc.function += get_below(in, profile->functions.count - pc.function);
        pc.address += reader_uleb128(in);
        pc.encoding = reader_uleb128(in);
        pc.size = reader_uleb128(in);
        pc.mode = reader_uleb128(in);
        pc.is_branch = reader_uleb128(in) & PC_IS_BRANCH;
        pc.taken = reader_uleb128(in);
        *ARRAY_PUSH(&profile->pcs) = pc;
    }
    get_costs(in, &profile->pc_costs, profile->pcs.count, profile->events.count);
}

static void get_arcs(struct profile *profile, struct reader *in)
{
    for (size_t left = get_row_count(in); left > 0; left--) {
        struct profile_arc *arc = ARRAY_PUSH(&profile->arcs);
        arc->kind = get_below(in, ARC_SLIDE + 1); /* ARC_SLIDE is the highest kind that a file has. */
        arc->caller = get_optional_index(in, profile->functions.count);
        arc->callee = get_below(in, profile->functions.count);
        arc->site = reader_uleb128(in);
        arc->target = reader_uleb128(in);
        require(in, (arc->kind == ARC_ROOT) == (arc->caller == PROFILE_NONE));
    }
}

static void get_ledger_rows(struct profile *profile, struct reader *in, struct profile_ledger *ledger)
{
    for (size_t left = get_row_count(in); left > 0; left--) {
        struct ledger_row *row = ARRAY_PUSH(&ledger->rows);
        row->thread = get_optional_index(in, profile->threads.count);
        row->arc = get_below(in, profile->arcs.count);
        row->nesting = get_below(in, NESTING_COUNT);
        row->entries = reader_uleb128(in);
    }
    get_costs(in, &ledger->self, ledger->rows.count, profile->events.count);
    get_costs(in, &ledger->inclusive, ledger->rows.count, profile->events.count);
}

static void get_ledger(struct profile *profile, struct reader *in)
{
    get_ledger_rows(profile, in, &profile->ledger);
}

static void get_thread_ledger(struct profile *profile, struct reader *in)
{
    require(in, profile->shares.count > 0);
    get_ledger_rows(profile, in, &profile->thread_ledger);
    for (size_t left = get_row_count(in); left > 0; left--)
        *ARRAY_PUSH(&profile->joined_threads) = get_below(in, profile->threads.count);
}

/*
 * A node with no arc is a folded leaf. The exception is the root named `[truncated]`, which only the first release
 * wrote.
 */
static bool may_have_children(const struct profile_node *node)
{
    return node->arc != PROFILE_NONE || node->parent == PROFILE_NONE;
}

/* In depth-first order, a node's parent is the node before it or an ancestor of that. */
static bool continues_depth_first(const struct profile *profile, uint32_t parent)
{
    /* With no nodes yet, this wraps to PROFILE_NONE. */
    uint32_t ancestor = profile->nodes.count - 1;

    while (ancestor != PROFILE_NONE && ancestor != parent)
        ancestor = profile->nodes.items[ancestor].parent;
    return ancestor == parent;
}

static void get_nodes(struct profile *profile, struct reader *in)
{
    for (size_t row = 0, count = get_row_count(in); row < count && !in->failed; row++) {
        uint64_t distance = get_below(in, row + 1); /* How many rows back the parent is; 0 for a root. */
        struct profile_node node = { .parent = distance == 0 ? PROFILE_NONE : row - distance };
        node.arc = get_optional_index(in, profile->arcs.count);
        node.entries = reader_uleb128(in);

        require(in, node.parent == PROFILE_NONE || (may_have_children(&profile->nodes.items[node.parent]) &&
                                                    continues_depth_first(profile, node.parent)));
        *ARRAY_PUSH(&profile->nodes) = node;
    }
    get_costs(in, &profile->node_costs, profile->nodes.count, profile->events.count);
}

static void get_processes(struct profile *profile, struct reader *in)
{
    for (size_t left = get_row_count(in); left > 0; left--) {
        struct profile_process *process = ARRAY_PUSH(&profile->processes);
        process->id = reader_uleb128(in);
        process->parent_id = reader_uleb128(in);
        process->program = get_string(profile, in);
    }
}

/* An empty string stands for none. */
static const char *get_optional_string(struct profile *profile, struct reader *in)
{
    const char *text = get_string(profile, in);
    return text[0] ? text : NULL;
}

static void get_process_names(struct profile *profile, struct reader *in)
{
    require(in, get_row_count(in) == profile->processes.count);
    ARRAY_FOR_EACH (process, &profile->processes) {
        process->name = get_optional_string(profile, in);
        process->title = get_optional_string(profile, in);
    }
}

static void get_threads(struct profile *profile, struct reader *in)
{
    for (size_t left = get_row_count(in); left > 0; left--) {
        struct profile_thread *thread = ARRAY_PUSH(&profile->threads);
        thread->id = reader_uleb128(in);
        thread->process = get_below(in, profile->processes.count);
        thread->name = get_string(profile, in);
    }
}

/* A share's node is stored as the difference from the previous share's. */
static void get_shares(struct profile *profile, struct reader *in)
{
    struct profile_share share = { 0 };

    for (size_t left = get_row_count(in); left > 0; left--) {
        share.node += get_below(in, profile->nodes.count - share.node);
        share.thread = get_below(in, profile->threads.count);
        share.entries = reader_uleb128(in);
        *ARRAY_PUSH(&profile->shares) = share;
    }
    get_costs(in, &profile->share_costs, profile->shares.count, profile->events.count);
}

static void get_outside_inputs(struct profile *profile, struct reader *in)
{
    get_strings(profile, in, &profile->outside_inputs);
}

static void get_files(struct profile *profile, struct reader *in)
{
    for (size_t left = get_row_count(in); left > 0; left--) {
        struct source_file *file = ARRAY_PUSH(&profile->lines.files);
        file->directory = alloc_string(reader_string(in));
        file->name = alloc_string(reader_string(in));
    }
}

static void get_inlined_symbols(struct profile *profile, struct reader *in)
{
    for (size_t left = get_row_count(in); left > 0; left--)
        *ARRAY_PUSH(&profile->lines.symbols) = alloc_string(reader_string(in));
}

static void get_places(struct profile *profile, struct reader *in)
{
    struct lines *lines = &profile->lines;

    for (size_t left = get_row_count(in); left > 0; left--) {
        struct source_place place;
        place.file = get_optional_index(in, lines->files.count);
        place.line = reader_uleb128(in);
        place.inlined_at = get_optional_index(in, lines->places.count);
        place.symbol = get_optional_index(in, lines->symbols.count);
        *ARRAY_PUSH(&lines->places) = place;
    }
    ARRAY_FOR_EACH (pc, &profile->pcs)
        pc->place = get_optional_index(in, lines->places.count);
}

static void get_options(struct profile *profile, struct reader *in)
{
    get_strings(profile, in, &profile->options);
}

static void get_label(struct profile *profile, struct reader *in)
{
    profile->run.label = get_string(profile, in);
}

static void get_board(struct profile *profile, struct reader *in)
{
    profile->run.board = get_string(profile, in);
}

static void get_core_remark(struct profile *profile, struct reader *in)
{
    profile->run.core_remark = get_string(profile, in);
}

static void get_interrupts(struct profile *profile, struct reader *in)
{
    for (size_t left = get_row_count(in); left > 0; left--) {
        struct profile_interrupt *interrupt = ARRAY_PUSH(&profile->interrupts);
        interrupt->number = reader_uleb128(in);
        interrupt->name = get_string(profile, in);
        interrupt->function = get_optional_index(in, profile->functions.count);
        interrupt->calls = reader_uleb128(in);
        interrupt->cycles = reader_uleb128(in);
        interrupt->best_cycles = reader_uleb128(in);
        interrupt->worst_cycles = reader_uleb128(in);
    }
    profile->idle_cycles = reader_uleb128(in);
}

static void get_assumptions(struct profile *profile, struct reader *in)
{
    get_strings(profile, in, &profile->assumptions);
}

static void get_resets(struct profile *profile, struct reader *in)
{
    profile->resets = reader_uleb128(in);
}

static void get_stacks(struct profile *profile, struct reader *in)
{
    for (size_t left = get_row_count(in); left > 0; left--) {
        struct profile_stack *stack = ARRAY_PUSH(&profile->stacks);
        stack->name = get_string(profile, in);
        stack->top = reader_uleb128(in);
        stack->peak_bytes = reader_uleb128(in);
    }
}

/* A span's start is stored as the distance from the previous span's end. */
static void get_timeline(struct profile *profile, struct reader *in)
{
    struct profile_timeline *timeline = &profile->timeline;
    uint64_t end = 0;

    for (size_t left = get_row_count(in); left > 0; left--) {
        struct profile_span *span = ARRAY_PUSH(&timeline->spans);
        span->start = end + get_below(in, UINT64_MAX - end);
        span->cycles = get_below(in, UINT64_MAX - span->start);
        span->thread = get_below(in, profile->threads.count);
        span->node = get_optional_index(in, profile->nodes.count);
        end = span->start + span->cycles;
    }
    timeline->slot_cycles = reader_uleb128(in);
    timeline->mhz = get_below(in, UINT32_MAX);
    require(in, timeline->mhz > 0);
}

static void get_aliases(struct profile *profile, struct reader *in)
{
    for (size_t left = get_row_count(in); left > 0 && !in->failed; left--) {
        size_t function = get_below(in, profile->functions.count);
        text_list symbols = { 0 };
        get_strings(profile, in, &symbols);

        struct aliases aliases = { symbols.items, symbols.count, get_below(in, symbols.count + 1) };
        if (!in->failed)
            profile->functions.items[function].aliases = profile_keep_aliases(profile, aliases_copy(aliases));
        ARRAY_FREE(&symbols);
    }
}

static void get_digests(struct profile *profile, struct reader *in)
{
    require(in, get_row_count(in) == profile->lines.files.count);
    ARRAY_FOR_EACH (file, &profile->lines.files) {
        struct reader digest = reader_take(in, sizeof file->compiled.bytes);
        if (!in->failed)
            memcpy(file->compiled.bytes, digest.next, digest.left);
    }
}

static void get_runs(struct profile *profile, struct reader *in, run_list *runs)
{
    for (size_t left = get_row_count(in); left > 0; left--) {
        struct added_run *run = ARRAY_PUSH(runs);
        run->program = get_string(profile, in);
        run->ending = get_ending(in);
        run->ending_code = reader_uleb128(in);
        run->fingerprint = reader_uleb128(in);
    }
}

static void get_added_runs(struct profile *profile, struct reader *in)
{
    get_runs(profile, in, &profile->runs);
}

static void get_failed_children(struct profile *profile, struct reader *in)
{
    get_runs(profile, in, &profile->failed_children);
}

/* What --only left out while a counted call waited, by event. Any events past the basic ones are not read. */
static void get_uncounted_in_waits(struct profile *profile, struct reader *in)
{
    require(in, get_row_count(in) >= EVENT_BASIC_COUNT);
    for (size_t event = 0; event < EVENT_BASIC_COUNT; event++)
        profile->uncounted_in_waits[event] = reader_uleb128(in);
}

/* A kind of datum that a later release has added is read as DATUM_OTHER. */
static void get_data(struct profile *profile, struct reader *in)
{
    for (size_t left = get_row_count(in); left > 0; left--) {
        struct profile_datum *datum = ARRAY_PUSH(&profile->data);
        uint64_t kind = reader_uleb128(in);
        datum->kind = kind < DATUM_KIND_COUNT ? (enum datum_kind)kind : DATUM_OTHER;
        datum->name = get_string(profile, in);
        datum->object = get_optional_index(in, profile->objects.count);
        datum->address = reader_uleb128(in);
        datum->size = reader_uleb128(in);
        for (size_t column = 0; column < DATA_EVENT_COUNT; column++)
            datum->costs.counts[column] = reader_uleb128(in);
    }
    profile->has_data = true;
}

/* The sections, in the order that they must come, since each refers to earlier ones. */
static const struct {
    const char *tag, *content;
    void (*get)(struct profile *profile, struct reader *in);
} sections[] = {
    /* clang-format off */
    { "RUN ", "description of the run", get_run },
    { "EVNT", "list of events",         get_events },
    { "OBJS", "list of objects",        get_objects },
    { "FUNC", "list of functions",      get_functions },
    { "PCS ", "list of instructions",   get_pcs },
    { "ARCS", "list of calls",          get_arcs },
    { "FOLD", "list of folded calls",   get_ledger },
    { "TREE", "call tree",              get_nodes },
    { "proc", "list of processes",      get_processes },
    { "thrd", "list of threads",        get_threads },
    { "shar", "split by thread",        get_shares },
    { "fold", "split of folded calls",  get_thread_ledger },
    { "outs", "list of outside inputs", get_outside_inputs },
    { "file", "list of source files",   get_files },
    { "inln", "list of inlined code",   get_inlined_symbols },
    { "line", "list of source lines",   get_places },
    { "opts", "list of options",        get_options },
    { "intr", "list of interrupts",     get_interrupts },
    { "stak", "list of stacks",         get_stacks },
    { "assm", "list of assumptions",    get_assumptions },
    { "rset", "count of resets",        get_resets },
    { "time", "timeline",               get_timeline },
    { "alia", "list of other names",    get_aliases },
    { "md5 ", "list of source digests", get_digests },
    { "runs", "list of runs",           get_added_runs },
    { "wait", "uncounted cost",         get_uncounted_in_waits },
    { "fail", "list of failed children", get_failed_children },
    { "data", "list of data",           get_data },
    { "bord", "name of the board",      get_board },
    { "core", "remark on the core",     get_core_remark },
    { "pnam", "list of process names",  get_process_names },
    { "labl", "label of the dump",      get_label },
    /* clang-format on */
};

static bool refuse_newer(const char *path, struct error *err)
{
    return error_set(err, "%s was written by a newer sim, in a form that this one cannot read; upgrade sim", path);
}

static bool is_known_tag(const uint8_t *tag)
{
    for (size_t i = 0; i < COUNT(sections); i++) {
        if (memcmp(tag, sections[i].tag, FORMAT_TAG_SIZE) == 0)
            return true;
    }
    return false;
}

/*
 * A tag in lower case is optional. FOLD is optional too: it is in upper case only so that a release which cannot add
 * folded calls refuses the file.
 */
static bool is_optional(size_t section)
{
    return section < COUNT(sections) && (islower(sections[section].tag[0]) || sections[section].get == get_ledger);
}

static bool get_sections(struct profile *profile, struct reader in, const char *path, struct error *err)
{
    /* The first row of `sections` that may still come. */
    size_t next = 0;

    while (in.left > 0) {
        const uint8_t *tag = reader_take(&in, FORMAT_TAG_SIZE).next;
        struct reader content = reader_take(&in, reader_uint(&in, FORMAT_LENGTH_SIZE, false));
        if (in.failed)
            return error_set(err, "%s is damaged (a section runs past its end); " RUN_AGAIN, path);
        if (!is_known_tag(tag) && islower(tag[0]))
            continue;
        if (!is_known_tag(tag))
            return refuse_newer(path, err);
        while (is_optional(next) && memcmp(tag, sections[next].tag, FORMAT_TAG_SIZE) != 0)
            next++;
        if (next == COUNT(sections) || memcmp(tag, sections[next].tag, FORMAT_TAG_SIZE) != 0)
            return error_set(err, "%s is damaged (its sections are out of order); " RUN_AGAIN, path);

        sections[next].get(profile, &content);
        if (content.failed)
            return error_set(err, "%s is damaged (its %s is invalid); " RUN_AGAIN, path, sections[next].content);
        next++;
    }
    while (is_optional(next))
        next++;
    if (next < COUNT(sections))
        return error_set(err, "%s is damaged (its %s is missing); " RUN_AGAIN, path, sections[next].content);
    return true;
}

static bool has_magic(const uint8_t *bytes, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

static bool refuse_other_file(const uint8_t *bytes, size_t size, const char *path, struct error *err)
{
    if (has_magic(bytes, size, GMON_MAGIC))
        return error_set(err, "%s is in gprof's format; name the sim.profile that was written beside it", path);
    if (has_magic(bytes, size, ELFMAG))
        return error_set(err, "%s is a program, not a profile; profile it with `sim run %s --profile`", path, path);
    /* FORMAT_MAGIC goes on with CR and LF, which a copy in text mode alters. */
    if (has_magic(bytes, size, "\x89sim"))
        return error_set(err, "%s is damaged (its line endings were converted); copy it again as a binary file", path);
    return error_set(err, "%s is not a profile; name the sim.profile that `sim run PROGRAM --profile` writes", path);
}

/* The header and checksum are the same in every version, so that damage is never mistaken for a newer version. */
static bool check_envelope(const uint8_t *bytes, size_t size, const char *path, struct error *err)
{
    struct reader in = { .next = bytes, .left = size };

    if (size == 0)
        return error_set(err, "%s is empty; " RUN_AGAIN, path);
    if (memcmp(bytes, FORMAT_MAGIC, MIN(size, FORMAT_MAGIC_SIZE)) != 0)
        return refuse_other_file(bytes, size, path, err);

    reader_take(&in, FORMAT_MAGIC_SIZE);
    uint64_t version = reader_uint(&in, FORMAT_VERSION_SIZE, false);
    uint64_t length = reader_uint(&in, FORMAT_LENGTH_SIZE, false);
    if (size < FORMAT_HEADER_SIZE + FORMAT_CHECKSUM_SIZE || size < length)
        return error_set(err, "%s is truncated (it ends after %zu bytes); " RUN_AGAIN, path, size);

    size_t checked = size - FORMAT_CHECKSUM_SIZE;
    if (size != length || crc32_z(0, bytes, checked) != read_uint(bytes + checked, FORMAT_CHECKSUM_SIZE, false))
        return error_set(err, "%s is damaged (its checksum is wrong); " RUN_AGAIN, path);
    return version <= FORMAT_VERSION || refuse_newer(path, err);
}

struct profile *profile_decode(const uint8_t *bytes, size_t size, const char *path, struct error *err)
{
    if (!check_envelope(bytes, size, path, err))
        return NULL;

    struct profile *profile = NEW(struct profile);
    struct reader body = { .next = bytes + FORMAT_HEADER_SIZE,
                           .left = size - FORMAT_HEADER_SIZE - FORMAT_CHECKSUM_SIZE };
    if (!get_sections(profile, body, path, err)) {
        profile_free(profile);
        return NULL;
    }
    profile->fingerprint =
        (uint64_t)size << 32 | read_uint(bytes + size - FORMAT_CHECKSUM_SIZE, FORMAT_CHECKSUM_SIZE, false);
    profile_mark_truncated(profile);
    return profile;
}
