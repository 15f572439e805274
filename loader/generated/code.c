#include "loader/generated/code.h"

#include "loader/generated/similarity.h"
#include "support/base/alloc.h"

enum {
    MAX_BLOCK_SIZE = 256,
    FLUSH_MARGIN = 64, /* Code is flushed a line at a time, and one line is too little to judge it by. */

    /* Code with no name that is rewritten more often stays one function, so that its callers stay compiled. */
    MAX_REWRITES = 64,
};

void generated_copy(struct generated_code *code, const struct generated_code *original)
{
    RANGE_MAP_FOR_EACH (const struct code_run, run, &original->runs) {
        struct code_run *copy = range_map_add(&code->runs, run, sizeof *run);
        copy->bytes = alloc_copy(run->bytes, run->end - run->start);
    }
    RANGE_MAP_FOR_EACH (const struct named_range, named, &original->named)
        range_map_add(&code->named, named, sizeof *named);
    code->flushes = flushes_copy(&original->flushes);
    code->nameless_by_page = map_copy(&original->nameless_by_page);
}

void generated_free(struct generated_code *code)
{
    RANGE_MAP_FOR_EACH (struct code_run, run, &code->runs)
        free(run->bytes);
    range_map_free(&code->runs);
    range_map_free(&code->named);
    flushes_free(&code->flushes);
    map_free(&code->nameless_by_page);
    map_free(&code->rewrites);
}

struct function_range generated_find(const struct generated_code *code, uint64_t address)
{
    const struct code_run *run = range_map_from(&code->runs, address);

    if (!run || run->start > address)
        return function_gap(address, run ? run->start : UINT64_MAX);
    return (struct function_range){
        .start = run->start,
        .end = run->end,
        .function = run->function->number,
        .has_no_entry = run->start != run->function->function.start || run->function->function.is_later_part,
        .may_hold_several = true,
        .is_generated = true,
    };
}

static void narrow_gap(struct code_range *gap, const struct range_map *map, uint64_t address)
{
    const struct code_range *below = range_map_below(map, address), *above = range_map_from(map, address);

    gap->start = below ? MAX(gap->start, below->end) : gap->start;
    gap->end = above ? MIN(gap->end, above->start) : gap->end;
}

struct code_range generated_gap_at(const struct generated_code *code, uint64_t address)
{
    struct code_range gap = { 0, UINT64_MAX };

    narrow_gap(&gap, &code->runs, address);
    narrow_gap(&gap, &code->named, address);
    return gap;
}

uint64_t generated_block_limit(const struct generated_code *code, uint64_t address)
{
    const struct code_run *own = range_map_at(&code->runs, address);
    const struct named_range *named = range_map_from(&code->named, address);
    uint64_t limit = address + MAX_BLOCK_SIZE;

    if (named)
        limit = MIN(limit, named->start > address ? named->start : named->end);
    RANGE_MAP_FOR_EACH_IN (const struct code_run, run, &code->runs, own->end, limit) {
        if (run->function != own->function)
            return run->start;
    }
    return limit;
}

struct generated_function *generated_add_nameless(struct generated_code *code, char *name, struct code_range extent)
{
    struct generated_function *function = catalog_add_generated(code->catalog, name, extent);
    uint64_t page = extent.start / MEMORY_PAGE_SIZE;

    function->awaits_name = true;
    function->pieces_before = code->flushes.piece_count;
    function->earlier_in_page = map_get_pointer(&code->nameless_by_page, page);
    map_put_pointer(&code->nameless_by_page, page, function);
    return function;
}

/* The addresses must be executable, and the run's own or free. */
static void extend_run(struct generated_code *code, struct code_run *run, uint64_t from, uint64_t end)
{
    struct generated_function *function = run->function;

    run->bytes = alloc_resize(run->bytes, end - run->start, 1);
    memcpy(run->bytes + (from - run->start), code->memory->base + from, end - from);
    run->ends_in_call = false;
    range_map_set_end(&code->runs, run, end);
    function->lowest = MIN(function->lowest, run->start);
    function->function.end = MAX(function->function.end, end);
}

struct code_run *generated_claim(struct generated_code *code, struct generated_function *function, uint64_t address,
                                 bool starts_run)
{
    struct code_run *run =
        starts_run || address == function->function.start ? NULL : range_map_at(&code->runs, address - 1);

    if (!run || run->function != function)
        run = range_map_add(&code->runs, &(struct code_run){ address, address + 1, .function = function }, sizeof *run);
    extend_run(code, run, address, address + 1);
    return run;
}

void generated_add_block(struct generated_code *code, struct code_range block, bool ends_in_call)
{
    struct code_run *run = range_map_at(&code->runs, block.start);

    while (run->end < block.end) {
        struct code_run *next = range_map_from(&code->runs, run->end);
        uint64_t end = next ? MIN(next->start, block.end) : block.end;
        if (end > run->end)
            extend_run(code, run, run->end, end);
        else
            run = next;
    }
    run->ends_in_call |= ends_in_call && run->end == block.end;
}

static void remove_run(struct generated_code *code, struct code_run *run)
{
    free(run->bytes);
    range_map_remove(&code->runs, run);
}

void generated_cut_run(struct generated_code *code, struct code_run *run, uint64_t address)
{
    *ARRAY_PUSH(&code->functions->changes) = (struct code_range){ MAX(run->start, address), run->end };
    run->ends_in_call = false;
    if (address > run->start)
        range_map_set_end(&code->runs, run, address);
    else
        remove_run(code, run);
}

static void keep_last_bytes(struct generated_code *code, struct generated_function *function)
{
    const struct code_run *entry = range_map_at(&code->runs, function->function.start);

    if (function->awaits_name && !function->last_bytes && entry && entry->start == function->function.start) {
        function->last_size = entry->end - entry->start;
        function->last_bytes = alloc_copy(entry->bytes, function->last_size);
    }
}

void generated_retire(struct generated_code *code, struct generated_function *function)
{
    struct named_range *named = range_map_at(&code->named, function->function.start);
    struct code_range removed = { UINT64_MAX, 0 };

    keep_last_bytes(code, function);
    function->retirement = code->flushes.piece_count + 1;
    if (named && (named->function == function || named->function == function->named_as))
        range_map_remove(&code->named, named);

    for (uint64_t next = function->lowest; next < function->function.end;) {
        struct code_run *run = range_map_from(&code->runs, next);
        if (!run)
            break;
        next = run->end;
        if (run->function == function) {
            removed = (struct code_range){ MIN(removed.start, run->start), run->end };
            remove_run(code, run);
        }
    }
    if (removed.start < removed.end)
        *ARRAY_PUSH(&code->functions->changes) = removed;
}

void generated_remove(struct generated_code *code, struct code_range range)
{
    struct code_run *run;
    struct named_range *named;

    code->flushes.piece_count++;
    while ((run = range_map_from(&code->runs, range.start)) && run->start < range.end)
        generated_retire(code, run->function);
    while ((named = range_map_from(&code->named, range.start)) && named->start < range.end)
        range_map_remove(&code->named, named);
}

static bool is_rewritten(const struct generated_code *code, const struct generated_function *function,
                         struct code_range flushed)
{
    uint64_t low = flushed.start - MIN(flushed.start, FLUSH_MARGIN), high = flushed.end + FLUSH_MARGIN;
    struct likeness likeness = { 0 };

    RANGE_MAP_FOR_EACH_IN (const struct code_run, run, &code->runs, low, high) {
        uint64_t start = MAX(run->start, low), size = MIN(run->end, high) - start;
        const uint8_t *now = run->function == function ? memory_host(code->memory, start, size, MEMORY_READ) : NULL;
        if (now)
            likeness_add(&likeness, run->bytes + (start - run->start), now, size);
    }
    return likeness_is_other_code(likeness);
}

static bool may_be_replaced(struct generated_code *code, const struct generated_function *function)
{
    uint64_t entry = function->function.start, rewrites = map_get(&code->rewrites, entry);

    if (code->expects_names || !function->function.is_unnamed)
        return true;
    map_put(&code->rewrites, entry, rewrites + 1);
    return rewrites < MAX_REWRITES;
}

void generated_note_flush(struct generated_code *code, struct code_range flushed)
{
    const struct code_run *run;

    flushes_note(&code->flushes, flushed);
    for (uint64_t next = flushed.start; next < flushed.end && (run = range_map_from(&code->runs, next));) {
        struct generated_function *function = run->function;
        uint64_t start = MAX(run->start, next);

        next = MIN(run->end, start + FLUSH_MARGIN);
        if (start < flushed.end && is_rewritten(code, function, (struct code_range){ start, next }) &&
            may_be_replaced(code, function))
            generated_retire(code, function);
    }
}
