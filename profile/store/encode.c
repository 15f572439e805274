/* Writes the bytes of sim.profile, with a function for each section. docs/profile.md gives the fields of each. */
#include "profile/store/format.h"

#include <string.h>
#include <zlib.h>

#include "support/bytes/writer.h"

struct encoder {
    const struct profile *profile;
    byte_list bytes;
};

/* Writes a little-endian integer of a fixed size. Gives its offset, so that a length can be filled in later. */
static size_t put_fixed(struct encoder *e, size_t size, uint64_t value)
{
    uint8_t bytes[sizeof value];

    write_uint(bytes, size, false, value);
    writer_bytes(&e->bytes, bytes, size);
    return e->bytes.count - size;
}

static void put_number(struct encoder *e, uint64_t value)
{
    writer_uleb128(&e->bytes, value);
}

static void put_optional_index(struct encoder *e, uint32_t index)
{
    put_number(e, index == PROFILE_NONE ? 0 : index + 1);
}

static void put_string(struct encoder *e, const char *text)
{
    writer_bytes(&e->bytes, text, strlen(text) + 1);
}

static void put_strings(struct encoder *e, const text_list *list)
{
    put_number(e, list->count);
    ARRAY_FOR_EACH (text, list)
        put_string(e, *text);
}

static void put_costs(struct encoder *e, const struct cost_table *table, size_t rows)
{
    for (size_t i = 0; i < rows * table->event_count; i++)
        put_number(e, table->values[i]);
}

static void put_run(struct encoder *e)
{
    const struct profile_run *run = &e->profile->run;

    put_string(e, run->core);
    put_number(e, run->model_version);
    put_string(e, run->core_parameters);
    put_string(e, run->timing);
    put_number(e, run->ending);
    put_number(e, run->ending_code);
    put_number(e, e->profile->guesses);
}

static void put_events(struct encoder *e)
{
    put_strings(e, &e->profile->events);
}

static void put_objects(struct encoder *e)
{
    put_number(e, e->profile->objects.count);
    ARRAY_FOR_EACH (object, &e->profile->objects) {
        put_string(e, object->name);
        put_string(e, object->build_id);
        put_string(e, object->arch);
        put_number(e, object->word_size);
        put_number(e, object->big_endian * OBJECT_BIG_ENDIAN | object->big_endian_code * OBJECT_BIG_ENDIAN_CODE |
                          object->lacks_inlining * OBJECT_LACKS_INLINING);
    }
}

static void put_functions(struct encoder *e)
{
    put_number(e, e->profile->functions.count);
    ARRAY_FOR_EACH (function, &e->profile->functions) {
        put_string(e, function->symbol);
        put_number(e, function->object);
        put_number(e, function->start);
        put_number(e, function->end - function->start);
        put_number(e, function->is_local * FUNCTION_IS_LOCAL | function->is_unnamed * FUNCTION_IS_UNNAMED);
    }
}

static void put_pcs(struct encoder *e)
{
    struct profile_pc previous = { 0 };

    put_number(e, e->profile->pcs.count);
    ARRAY_FOR_EACH (pc, &e->profile->pcs) {
        put_number(e, pc->function - previous.function);
        put_number(e, pc->address - previous.address);
        put_number(e, pc->encoding);
        put_number(e, pc->size);
        put_number(e, pc->mode);
        put_number(e, pc->is_branch * PC_IS_BRANCH);
        put_number(e, pc->taken);
        previous = *pc;
    }
    put_costs(e, &e->profile->pc_costs, e->profile->pcs.count);
}

static void put_arcs(struct encoder *e)
{
    put_number(e, e->profile->arcs.count);
    ARRAY_FOR_EACH (arc, &e->profile->arcs) {
        put_number(e, arc->kind);
        put_optional_index(e, arc->caller);
        put_number(e, arc->callee);
        put_number(e, arc->site);
        put_number(e, arc->target);
    }
}

static void put_ledger_rows(struct encoder *e, const struct profile_ledger *ledger)
{
    put_number(e, ledger->rows.count);
    ARRAY_FOR_EACH (row, &ledger->rows) {
        put_optional_index(e, row->thread);
        put_number(e, row->arc);
        put_number(e, row->nesting);
        put_number(e, row->entries);
    }
    put_costs(e, &ledger->self, ledger->rows.count);
    put_costs(e, &ledger->inclusive, ledger->rows.count);
}

static void put_ledger(struct encoder *e)
{
    put_ledger_rows(e, &e->profile->ledger);
}

static void put_thread_ledger(struct encoder *e)
{
    put_ledger_rows(e, &e->profile->thread_ledger);
    put_number(e, e->profile->joined_threads.count);
    ARRAY_FOR_EACH (thread, &e->profile->joined_threads)
        put_number(e, *thread);
}

static bool is_folded(const struct profile *profile)
{
    bool found = profile->ledger.rows.count > 0;

    for (size_t row = 0; !found && row < profile->nodes.count; row++)
        found = profile_node_is_folded(profile, row);
    return found;
}

static void put_nodes(struct encoder *e)
{
    put_number(e, e->profile->nodes.count);
    for (size_t row = 0; row < e->profile->nodes.count; row++) {
        const struct profile_node *node = &e->profile->nodes.items[row];
        put_number(e, node->parent == PROFILE_NONE ? 0 : row - node->parent);
        put_optional_index(e, node->arc);
        put_number(e, node->entries);
    }
    put_costs(e, &e->profile->node_costs, e->profile->nodes.count);
}

static void put_processes(struct encoder *e)
{
    put_number(e, e->profile->processes.count);
    ARRAY_FOR_EACH (process, &e->profile->processes) {
        put_number(e, process->id);
        put_number(e, process->parent_id);
        put_string(e, process->program);
    }
}

static bool has_process_names(const struct profile *profile)
{
    ARRAY_FOR_EACH (process, &profile->processes) {
        if (process->name || process->title)
            return true;
    }
    return false;
}

static void put_process_names(struct encoder *e)
{
    put_number(e, e->profile->processes.count);
    ARRAY_FOR_EACH (process, &e->profile->processes) {
        put_string(e, process->name ? process->name : "");
        put_string(e, process->title ? process->title : "");
    }
}

static void put_threads(struct encoder *e)
{
    put_number(e, e->profile->threads.count);
    ARRAY_FOR_EACH (thread, &e->profile->threads) {
        put_number(e, thread->id);
        put_number(e, thread->process);
        put_string(e, thread->name);
    }
}

static void put_shares(struct encoder *e)
{
    uint32_t previous = 0;

    put_number(e, e->profile->shares.count);
    ARRAY_FOR_EACH (share, &e->profile->shares) {
        put_number(e, share->node - previous);
        put_number(e, share->thread);
        put_number(e, share->entries);
        previous = share->node;
    }
    put_costs(e, &e->profile->share_costs, e->profile->shares.count);
}

static void put_outside_inputs(struct encoder *e)
{
    put_strings(e, &e->profile->outside_inputs);
}

static void put_files(struct encoder *e)
{
    put_number(e, e->profile->lines.files.count);
    ARRAY_FOR_EACH (file, &e->profile->lines.files) {
        put_string(e, file->directory);
        put_string(e, file->name);
    }
}

static void put_inlined_symbols(struct encoder *e)
{
    put_number(e, e->profile->lines.symbols.count);
    ARRAY_FOR_EACH (symbol, &e->profile->lines.symbols)
        put_string(e, *symbol);
}

static void put_places(struct encoder *e)
{
    put_number(e, e->profile->lines.places.count);
    ARRAY_FOR_EACH (place, &e->profile->lines.places) {
        put_optional_index(e, place->file);
        put_number(e, place->line);
        put_optional_index(e, place->inlined_at);
        put_optional_index(e, place->symbol);
    }
    ARRAY_FOR_EACH (pc, &e->profile->pcs)
        put_optional_index(e, pc->place);
}

static void put_options(struct encoder *e)
{
    put_strings(e, &e->profile->options);
}

static void put_label(struct encoder *e)
{
    put_string(e, e->profile->run.label);
}

static void put_board(struct encoder *e)
{
    put_string(e, e->profile->run.board);
}

static void put_core_remark(struct encoder *e)
{
    put_string(e, e->profile->run.core_remark);
}

static void put_interrupts(struct encoder *e)
{
    put_number(e, e->profile->interrupts.count);
    ARRAY_FOR_EACH (interrupt, &e->profile->interrupts) {
        put_number(e, interrupt->number);
        put_string(e, interrupt->name);
        put_optional_index(e, interrupt->function);
        put_number(e, interrupt->calls);
        put_number(e, interrupt->cycles);
        put_number(e, interrupt->best_cycles);
        put_number(e, interrupt->worst_cycles);
    }
    put_number(e, e->profile->idle_cycles);
}

static void put_assumptions(struct encoder *e)
{
    put_strings(e, &e->profile->assumptions);
}

static void put_resets(struct encoder *e)
{
    put_number(e, e->profile->resets);
}

static void put_stacks(struct encoder *e)
{
    put_number(e, e->profile->stacks.count);
    ARRAY_FOR_EACH (stack, &e->profile->stacks) {
        put_string(e, stack->name);
        put_number(e, stack->top);
        put_number(e, stack->peak_bytes);
    }
}

static void put_timeline(struct encoder *e)
{
    const struct profile_timeline *timeline = &e->profile->timeline;
    uint64_t end = 0;

    put_number(e, timeline->spans.count);
    ARRAY_FOR_EACH (span, &timeline->spans) {
        put_number(e, span->start - end);
        put_number(e, span->cycles);
        put_number(e, span->thread);
        put_optional_index(e, span->node);
        end = span->start + span->cycles;
    }
    put_number(e, timeline->slot_cycles);
    put_number(e, timeline->mhz);
}

static size_t count_functions_with_aliases(const struct profile *profile)
{
    size_t count = 0;

    ARRAY_FOR_EACH (function, &profile->functions)
        count += function->aliases.count > 0;
    return count;
}

static void put_aliases(struct encoder *e)
{
    put_number(e, count_functions_with_aliases(e->profile));
    ARRAY_FOR_EACH (function, &e->profile->functions) {
        if (function->aliases.count == 0)
            continue;
        put_number(e, function - e->profile->functions.items);
        put_strings(e, &(text_list){ .items = function->aliases.symbols, .count = function->aliases.count });
        put_number(e, function->aliases.shared_count);
    }
}

static bool has_digests(const struct profile *profile)
{
    bool found = false;

    ARRAY_FOR_EACH (file, &profile->lines.files)
        found |= source_digest_is_known(&file->compiled);
    return found;
}

static void put_digests(struct encoder *e)
{
    put_number(e, e->profile->lines.files.count);
    ARRAY_FOR_EACH (file, &e->profile->lines.files)
        writer_bytes(&e->bytes, file->compiled.bytes, sizeof file->compiled.bytes);
}

static void put_runs(struct encoder *e, const run_list *runs)
{
    put_number(e, runs->count);
    ARRAY_FOR_EACH (run, runs) {
        put_string(e, run->program);
        put_number(e, run->ending);
        put_number(e, run->ending_code);
        put_number(e, run->fingerprint);
    }
}

static void put_added_runs(struct encoder *e)
{
    put_runs(e, &e->profile->runs);
}

static void put_failed_children(struct encoder *e)
{
    put_runs(e, &e->profile->failed_children);
}

static void put_uncounted(struct encoder *e)
{
    put_number(e, EVENT_BASIC_COUNT);
    for (size_t event = 0; event < EVENT_BASIC_COUNT; event++)
        put_number(e, e->profile->uncounted_in_waits[event]);
}

static void put_data(struct encoder *e)
{
    put_number(e, e->profile->data.count);
    ARRAY_FOR_EACH (datum, &e->profile->data) {
        put_number(e, datum->kind);
        put_string(e, datum->name);
        put_optional_index(e, datum->object);
        put_number(e, datum->address);
        put_number(e, datum->size);
        for (size_t column = 0; column < DATA_EVENT_COUNT; column++)
            put_number(e, datum->costs.counts[column]);
    }
}

static void put_section(struct encoder *e, const char *tag, void (*put_content)(struct encoder *))
{
    writer_bytes(&e->bytes, tag, FORMAT_TAG_SIZE);
    size_t length_at = put_fixed(e, FORMAT_LENGTH_SIZE, 0);
    put_content(e);
    write_uint(e->bytes.items + length_at, FORMAT_LENGTH_SIZE, false, e->bytes.count - length_at - FORMAT_LENGTH_SIZE);
}

void profile_encode(const struct profile *profile, FILE *out)
{
    struct encoder e = { .profile = profile };

    writer_bytes(&e.bytes, FORMAT_MAGIC, FORMAT_MAGIC_SIZE);
    put_fixed(&e, FORMAT_VERSION_SIZE, FORMAT_VERSION);
    size_t length_at = put_fixed(&e, FORMAT_LENGTH_SIZE, 0);

    put_section(&e, "RUN ", put_run);
    put_section(&e, "EVNT", put_events);
    put_section(&e, "OBJS", put_objects);
    put_section(&e, "FUNC", put_functions);
    put_section(&e, "PCS ", put_pcs);
    put_section(&e, "ARCS", put_arcs);
    if (is_folded(profile))
        put_section(&e, "FOLD", put_ledger);
    put_section(&e, "TREE", put_nodes);
    if (profile->threads.count > 0) {
        put_section(&e, "proc", put_processes);
        put_section(&e, "thrd", put_threads);
    }
    if (profile->threads.count > 1)
        put_section(&e, "shar", put_shares);
    if (profile->thread_ledger.rows.count > 0)
        put_section(&e, "fold", put_thread_ledger);
    if (profile->outside_inputs.count > 0)
        put_section(&e, "outs", put_outside_inputs);
    if (profile->lines.places.count > 0) {
        put_section(&e, "file", put_files);
        put_section(&e, "inln", put_inlined_symbols);
        put_section(&e, "line", put_places);
    }
    if (profile->options.count > 0)
        put_section(&e, "opts", put_options);
    if (profile->stacks.count > 0) {
        put_section(&e, "intr", put_interrupts);
        put_section(&e, "stak", put_stacks);
    }
    if (profile->assumptions.count > 0)
        put_section(&e, "assm", put_assumptions);
    if (profile->resets > 0)
        put_section(&e, "rset", put_resets);
    if (profile->timeline.spans.count > 0 && profile->threads.count > 0)
        put_section(&e, "time", put_timeline);
    if (count_functions_with_aliases(profile) > 0)
        put_section(&e, "alia", put_aliases);
    if (has_digests(profile))
        put_section(&e, "md5 ", put_digests);
    if (profile->runs.count > 0)
        put_section(&e, "runs", put_added_runs);
    if (profile->uncounted_in_waits[EVENT_INSTRUCTIONS] > 0)
        put_section(&e, "wait", put_uncounted);
    if (profile->failed_children.count > 0)
        put_section(&e, "fail", put_failed_children);
    if (profile->has_data)
        put_section(&e, "data", put_data);
    if (profile->run.board)
        put_section(&e, "bord", put_board);
    if (profile->run.core_remark)
        put_section(&e, "core", put_core_remark);
    if (has_process_names(profile))
        put_section(&e, "pnam", put_process_names);
    if (profile->run.label)
        put_section(&e, "labl", put_label);

    write_uint(e.bytes.items + length_at, FORMAT_LENGTH_SIZE, false, e.bytes.count + FORMAT_CHECKSUM_SIZE);
    put_fixed(&e, FORMAT_CHECKSUM_SIZE, crc32_z(0, e.bytes.items, e.bytes.count));
    fwrite(e.bytes.items, 1, e.bytes.count, out);
    ARRAY_FREE(&e.bytes);
}
