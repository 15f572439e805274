#include "loader/generated/discovery.h"

bool division_join_named(struct generated_code *code, struct code_arrival arrival)
{
    const struct named_range *named = range_map_at(&code->named, arrival.target);

    if (named)
        generated_claim(code, named->function, arrival.target, false);
    return named != NULL;
}

/* Null unless the run is of a function with no name, since only such a one can grow. */
static struct generated_function *growing_function(const struct code_run *run)
{
    return run && run->function->function.is_unnamed && !run->function->named_as ? run->function : NULL;
}

static struct generated_function *growing_function_at(const struct generated_code *code, uint64_t address)
{
    return growing_function(range_map_at(&code->runs, address));
}

/* HotSpot leaves a callee for its caller's handler with the stack pointer of the call, as a tail call would. */
static bool leads_back_to_caller(const struct generated_code *code, struct code_arrival arrival,
                                 const struct generated_function *below)
{
    return range_map_at(&code->runs, arrival.site) && growing_function_at(code, arrival.caller_site) == below;
}

/* HotSpot writes its interpreter in many pieces before it runs any, and its compiled methods only afterwards. */
static bool is_dispatch_of(const struct generated_code *code, struct code_arrival arrival,
                           const struct generated_function *source)
{
    bool is_indirect = arrival.caller_site != 0;

    return source && is_indirect && flushes_are_near(arrival.site, arrival.target) &&
           flushes_last_piece_in_page(&code->flushes, arrival.target) <= source->pieces_before;
}

static struct generated_function *choose_neighbour(const struct generated_code *code, struct code_arrival arrival)
{
    const struct code_run *run_below = range_map_below(&code->runs, arrival.target);
    struct generated_function *below = growing_function(run_below);
    struct generated_function *source = growing_function_at(code, arrival.site);

    if (arrival.kind == ARRIVAL_FALL)
        return source;
    if (below && run_below->ends_in_call && run_below->end == arrival.target)
        return below;
    if (below && below == growing_function(range_map_from(&code->runs, arrival.target)))
        return below;
    if (arrival.kind == ARRIVAL_HOP && is_dispatch_of(code, arrival, source))
        return source;
    if (arrival.kind == ARRIVAL_HOP)
        return flushes_are_one_piece(&code->flushes, arrival.site, arrival.target) ? source : NULL;
    if (!below || !flushes_are_one_piece(&code->flushes, run_below->end - 1, arrival.target))
        return NULL;
    return arrival.kind == ARRIVAL_RESUME || below == source || leads_back_to_caller(code, arrival, below) ? below
                                                                                                           : NULL;
}

bool division_join_neighbour(struct generated_code *code, struct code_arrival arrival)
{
    struct generated_function *function = arrival.kind == ARRIVAL_CALL ? NULL : choose_neighbour(code, arrival);
    bool may_be_entry = arrival.kind == ARRIVAL_JUMP;

    if (function)
        generated_claim(code, function, arrival.target, may_be_entry)->may_be_entry |= may_be_entry;
    return function != NULL;
}

static struct generated_function *add_function(struct generated_code *code, uint64_t entry)
{
    return generated_add_nameless(code, NULL, (struct code_range){ entry, entry + 1 });
}

void division_begin_function(struct generated_code *code, struct code_arrival arrival)
{
    struct generated_function *function = add_function(code, arrival.target);

    function->function.is_later_part = arrival.kind == ARRIVAL_RESUME;
    generated_claim(code, function, arrival.target, true);
}

void division_revise(struct generated_code *code, struct code_arrival arrival)
{
    struct code_run *run = range_map_at(&code->runs, arrival.target);
    const struct generated_function *whole = growing_function(run);

    if (arrival.kind != ARRIVAL_CALL || !whole || !run->may_be_entry || run->start != arrival.target)
        return;

    struct generated_function *function = add_function(code, arrival.target);
    run->may_be_entry = false;
    for (; run && run->function == whole && run->start != whole->function.start;
         run = range_map_from(&code->runs, run->end)) {
        run->function = function;
        function->function.end = run->end;
    }
    *ARRAY_PUSH(&code->functions->changes) = (struct code_range){ arrival.target, function->function.end };
}
