/* Applies the rules in discovery.h to one arrival of control. */
#include "loader/generated/discovery.h"

bool discovery_join_named(struct generated_code *code, struct code_arrival arrival)
{
    const struct named_range *named = range_map_at(&code->named, arrival.target);

    if (named)
        generated_claim(code, named->function, arrival.target, false);
    return named != NULL;
}

/*
 * The chunk's function if that has no name, since only such a function can grow; otherwise null. The chunk may be null.
 */
static struct generated_function *growing_function(const struct code_chunk *chunk)
{
    return chunk && chunk->function->function.is_unnamed && !chunk->function->named_as ? chunk->function : NULL;
}

static struct generated_function *growing_function_at(const struct generated_code *code, uint64_t address)
{
    return growing_function(range_map_at(&code->chunks, address));
}

/*
 * Whether a jump leads into the function that made the current call, and so to an exception's handler there. HotSpot
 * makes that jump with the stack pointer of the call, as a tail call would.
 */
static bool leads_back_to_caller(const struct generated_code *code, struct code_arrival arrival,
                                 const struct generated_function *below)
{
    return range_map_at(&code->chunks, arrival.site) && growing_function_at(code, arrival.caller_site) == below;
}

/*
 * Whether an indirect jump is an interpreter's dispatch, by rule 5. HotSpot writes its interpreter in many pieces
 * before it runs any, and its compiled methods only afterwards.
 */
static bool is_dispatch_of(const struct generated_code *code, struct code_arrival arrival,
                           const struct generated_function *source)
{
    /* An arrival has a `caller_site` only if it is an indirect jump. */
    bool is_indirect = arrival.caller_site != 0;

    return source && is_indirect && flushes_are_near(arrival.site, arrival.target) &&
           flushes_last_piece_in_page(&code->flushes, arrival.target) <= source->pieces_before;
}

/*
 * The function that the target belongs to, or null if it starts one. `source` is the function that control comes from,
 * and `below` the one with the nearest chunk under the target.
 */
static struct generated_function *choose_neighbour(const struct generated_code *code, struct code_arrival arrival)
{
    const struct code_chunk *chunk_below = range_map_below(&code->chunks, arrival.target);
    struct generated_function *below = growing_function(chunk_below);
    struct generated_function *source = growing_function_at(code, arrival.site);

    /* Code that control falls into stays in its function. */
    if (arrival.kind == ARRIVAL_FALL)
        return source;
    /* Rule 3: the code after a call, and code between two parts of one function. */
    if (below && chunk_below->ends_in_call && chunk_below->end == arrival.target)
        return below;
    if (below && below == growing_function(range_map_from(&code->chunks, arrival.target)))
        return below;
    /* Rules 5 and 4, for a jump that keeps the frame. */
    if (arrival.kind == ARRIVAL_HOP && is_dispatch_of(code, arrival, source))
        return source;
    if (arrival.kind == ARRIVAL_HOP)
        return flushes_are_one_piece(&code->flushes, arrival.site, arrival.target) ? source : NULL;
    /* Rule 6, and rule 4 for a jump that may be a tail call. Both need the function below to be in the same piece. */
    if (!below || !flushes_are_one_piece(&code->flushes, chunk_below->end - 1, arrival.target))
        return NULL;
    if (arrival.kind == ARRIVAL_RESUME || below == source || leads_back_to_caller(code, arrival, below))
        return below;
    return NULL;
}

bool discovery_join_neighbour(struct generated_code *code, struct code_arrival arrival)
{
    struct generated_function *function = arrival.kind == ARRIVAL_CALL ? NULL : choose_neighbour(code, arrival);
    bool may_be_entry = arrival.kind == ARRIVAL_JUMP;

    /* A jump that may be a tail call starts a chunk of its own, so that discovery_revise can split it off. */
    if (function)
        generated_claim(code, function, arrival.target, may_be_entry)->may_be_entry |= may_be_entry;
    return function != NULL;
}

static struct generated_function *add_function(struct generated_code *code, uint64_t entry)
{
    return generated_add_nameless(code, NULL, (struct code_range){ entry, entry + 1 });
}

void discovery_begin_function(struct generated_code *code, struct code_arrival arrival)
{
    struct generated_function *function = add_function(code, arrival.target);

    /* A return lands in the middle of a function, so its target is no entry. */
    function->function.is_later_part = arrival.kind == ARRIVAL_RESUME;
    generated_claim(code, function, arrival.target, true);
}

void discovery_revise(struct generated_code *code, struct code_arrival arrival)
{
    struct code_chunk *chunk = range_map_at(&code->chunks, arrival.target);
    const struct generated_function *whole = growing_function(chunk);

    if (arrival.kind != ARRIVAL_CALL || !whole || !chunk->may_be_entry || chunk->start != arrival.target)
        return;

    struct generated_function *function = add_function(code, arrival.target);
    /* The new function takes the chunk, and those of the old function that follow it. */
    chunk->may_be_entry = false;
    for (; chunk && chunk->function == whole && chunk->start != whole->function.start;
         chunk = range_map_from(&code->chunks, chunk->end)) {
        chunk->function = function;
        function->function.end = chunk->end;
    }
    *ARRAY_PUSH(&code->functions->changes) = (struct code_range){ arrival.target, function->function.end };
}
