/* Keeps the chunks of generated functions as code runs, and retires functions as it is overwritten or unmapped. */
#include "loader/generated/code.h"

#include "loader/generated/similarity.h"
#include "support/base/alloc.h"

enum {
    MAX_BLOCK_SIZE = 256, /* In bytes: how far a block of generated code may reach from its start. */
    FLUSH_MARGIN = 64,    /* Bytes compared on each side of a flush. One cache line is too little to judge by. */

    /* Unnamed code that is rewritten more often than this stays one function, so that its callers stay compiled. */
    MAX_REWRITES = 64,
};

void generated_copy(struct generated_code *code, const struct generated_code *original)
{
    RANGE_MAP_FOR_EACH (const struct code_chunk, chunk, &original->chunks) {
        struct code_chunk *copy = range_map_add(&code->chunks, chunk, sizeof *chunk);
        copy->bytes = alloc_copy(chunk->bytes, chunk->end - chunk->start);
    }
    RANGE_MAP_FOR_EACH (const struct named_range, named, &original->named)
        range_map_add(&code->named, named, sizeof *named);
    code->flushes = flushes_copy(&original->flushes);
    code->nameless_by_page = map_copy(&original->nameless_by_page);
}

void generated_free(struct generated_code *code)
{
    RANGE_MAP_FOR_EACH (struct code_chunk, chunk, &code->chunks)
        free(chunk->bytes);
    range_map_free(&code->chunks);
    range_map_free(&code->named);
    flushes_free(&code->flushes);
    map_free(&code->nameless_by_page);
    map_free(&code->rewrites);
}

struct function_range generated_find(const struct generated_code *code, uint64_t address)
{
    const struct code_chunk *chunk = range_map_from(&code->chunks, address);

    if (!chunk || chunk->start > address)
        return function_gap(address, chunk ? chunk->start : UINT64_MAX);
    return (struct function_range){
        .start = chunk->start,
        .end = chunk->end,
        .function = chunk->function->number,
        .has_no_entry = chunk->start != chunk->function->function.start || chunk->function->function.is_later_part,
        .may_hold_several = true,
        .is_generated = true,
    };
}

/* Shrinks a gap around the address until it overlaps none of the map's ranges. */
static void narrow_gap(struct code_range *gap, const struct range_map *map, uint64_t address)
{
    const struct code_range *below = range_map_below(map, address), *above = range_map_from(map, address);

    gap->start = below ? MAX(gap->start, below->end) : gap->start;
    gap->end = above ? MIN(gap->end, above->start) : gap->end;
}

struct code_range generated_gap_at(const struct generated_code *code, uint64_t address)
{
    struct code_range gap = { 0, UINT64_MAX };

    narrow_gap(&gap, &code->chunks, address);
    narrow_gap(&gap, &code->named, address);
    return gap;
}

uint64_t generated_block_limit(const struct generated_code *code, uint64_t address)
{
    const struct code_chunk *own = range_map_at(&code->chunks, address);
    const struct named_range *named = range_map_from(&code->named, address);
    uint64_t limit = address + MAX_BLOCK_SIZE;

    if (named)
        limit = MIN(limit, named->start > address ? named->start : named->end);
    RANGE_MAP_FOR_EACH_IN (const struct code_chunk, chunk, &code->chunks, own->end, limit) {
        if (chunk->function != own->function)
            return chunk->start;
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

/*
 * Makes a chunk end at `end`, and saves its bytes from `from` on. The new addresses must be executable, and in no other
 * chunk.
 */
static void extend_chunk(struct generated_code *code, struct code_chunk *chunk, uint64_t from, uint64_t end)
{
    struct generated_function *function = chunk->function;

    chunk->bytes = alloc_resize(chunk->bytes, end - chunk->start, 1);
    memory_read(code->memory, from, chunk->bytes + (from - chunk->start), end - from);
    chunk->ends_in_call = false;
    range_map_set_end(&code->chunks, chunk, end);
    function->lowest = MIN(function->lowest, chunk->start);
    function->function.end = MAX(function->function.end, end);
}

struct code_chunk *generated_claim(struct generated_code *code, struct generated_function *function, uint64_t address,
                                   bool starts_chunk)
{
    struct code_chunk *chunk =
        starts_chunk || address == function->function.start ? NULL : range_map_at(&code->chunks, address - 1);

    if (!chunk || chunk->function != function)
        chunk = range_map_add(&code->chunks, &(struct code_chunk){ address, address + 1, .function = function },
                              sizeof *chunk);
    extend_chunk(code, chunk, address, address + 1);
    return chunk;
}

/* The block may run across several chunks. Each is extended over the gap up to the next, or to the block's end. */
void generated_add_block(struct generated_code *code, struct code_range block, bool ends_in_call)
{
    struct code_chunk *chunk = range_map_at(&code->chunks, block.start);

    while (chunk->end < block.end) {
        struct code_chunk *next = range_map_from(&code->chunks, chunk->end);
        uint64_t end = next ? MIN(next->start, block.end) : block.end;
        if (end > chunk->end)
            extend_chunk(code, chunk, chunk->end, end);
        else
            chunk = next;
    }
    chunk->ends_in_call |= ends_in_call && chunk->end == block.end;
}

static void remove_chunk(struct generated_code *code, struct code_chunk *chunk)
{
    free(chunk->bytes);
    range_map_remove(&code->chunks, chunk);
}

void generated_cut_chunk(struct generated_code *code, struct code_chunk *chunk, uint64_t address)
{
    *ARRAY_PUSH(&code->functions->changes) = (struct code_range){ MAX(chunk->start, address), chunk->end };
    chunk->ends_in_call = false;
    if (address > chunk->start)
        range_map_set_end(&code->chunks, chunk, address);
    else
        remove_chunk(code, chunk);
}

/* Saves the code at the entry of a function that awaits its name, since the name may still come. */
static void keep_last_bytes(struct generated_code *code, struct generated_function *function)
{
    const struct code_chunk *entry = range_map_at(&code->chunks, function->function.start);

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
        struct code_chunk *chunk = range_map_from(&code->chunks, next);
        if (!chunk)
            break;
        next = chunk->end;
        if (chunk->function == function) {
            removed = (struct code_range){ MIN(removed.start, chunk->start), chunk->end };
            remove_chunk(code, chunk);
        }
    }
    if (removed.start < removed.end)
        *ARRAY_PUSH(&code->functions->changes) = removed;
}

void generated_remove(struct generated_code *code, struct code_range range)
{
    struct code_chunk *chunk;
    struct named_range *named;

    /* An unmapping counts as a piece, so that its functions get a later `retirement` than any replaced before. */
    code->flushes.piece_count++;
    while ((chunk = range_map_from(&code->chunks, range.start)) && chunk->start < range.end)
        generated_retire(code, chunk->function);
    while ((named = range_map_from(&code->named, range.start)) && named->start < range.end)
        range_map_remove(&code->named, named);
}

/* Whether the function's code in and around a flushed range has changed too much to be the same function. */
static bool is_rewritten(const struct generated_code *code, const struct generated_function *function,
                         struct code_range flushed)
{
    uint64_t low = flushed.start - MIN(flushed.start, FLUSH_MARGIN), high = flushed.end + FLUSH_MARGIN;
    struct similarity similarity = { 0 };

    RANGE_MAP_FOR_EACH_IN (const struct code_chunk, chunk, &code->chunks, low, high) {
        uint64_t start = MAX(chunk->start, low), size = MIN(chunk->end, high) - start;
        const uint8_t *now = chunk->function == function ? memory_host(code->memory, start, size, MEMORY_READ) : NULL;
        if (now)
            similarity_add(&similarity, chunk->bytes + (start - chunk->start), now, size);
    }
    return similarity_is_other_code(similarity);
}

/* Counts one more rewriting of unnamed code, and says whether MAX_REWRITES still allows a new function there. */
static bool may_be_replaced(struct generated_code *code, const struct generated_function *function)
{
    uint64_t entry = function->function.start, rewrites = map_get(&code->rewrites, entry);

    if (code->expects_names || !function->function.is_unnamed)
        return true;
    map_put(&code->rewrites, entry, rewrites + 1);
    return rewrites < MAX_REWRITES;
}

void generated_handle_flush(struct generated_code *code, struct code_range flushed)
{
    const struct code_chunk *chunk;

    flushes_record(&code->flushes, flushed);
    for (uint64_t next = flushed.start; next < flushed.end && (chunk = range_map_from(&code->chunks, next));) {
        struct generated_function *function = chunk->function;
        uint64_t start = MAX(chunk->start, next);

        /* A long flush is judged a little at a time, and a function is retired if any part of it was rewritten. */
        next = MIN(chunk->end, start + FLUSH_MARGIN);
        if (start < flushed.end && is_rewritten(code, function, (struct code_range){ start, next }) &&
            may_be_replaced(code, function))
            generated_retire(code, function);
    }
}
