/* Bounds the cost of chosen code, inlined or not. A call is *inside* if it was made with that code on the stack. */
#include "profile/analysis/inlined.h"

#include "profile/analysis/groups.h"
#include "profile/graph/tree.h"
#include "support/base/alloc.h"

/* What is known of one function. */
struct function_state {
    bool may_be_inside, may_be_outside; /* Some path of arcs leads to it through the chosen code, or around it. */
    uint64_t self[CALLED_EITHER + 1];   /* Its self cost, for each enum call_context. */
    uint64_t inlined;                   /* The part of its self cost that is at the chosen places. */
};

struct bounding {
    const struct profile *profile;
    const bool *members; /* For each function: it is one of the chosen. */
    size_t event;
    bool *arc_leads_in; /* For each arc: it calls a chosen function, or its site is at a chosen place. */
    struct function_state *functions;
    struct cost_bounds cost;
};

bool *lines_find_inlined(const struct lines *lines, const bool *symbols)
{
    bool *is_inlined = alloc_zeroed(lines->places.count, sizeof *is_inlined);

    for (size_t row = 0; row < lines->places.count; row++) {
        const struct source_place *place = &lines->places.items[row];
        is_inlined[row] = (place->symbol != LINES_NONE && symbols[place->symbol]) ||
                          (place->inlined_at != LINES_NONE && is_inlined[place->inlined_at]);
    }
    return is_inlined;
}

static void mark_arcs(struct bounding *b, const bool *places)
{
    for (size_t row = 0; row < b->profile->arcs.count; row++) {
        const struct profile_arc *arc = &b->profile->arcs.items[row];
        uint32_t place = arc->kind == ARC_ROOT ? LINES_NONE : profile_place_at(b->profile, arc->caller, arc->site);
        b->arc_leads_in[row] = b->members[arc->callee] || (place != LINES_NONE && places[place]);
    }
}

/* ---- The tree ---- */

struct node_state {
    enum call_context call_context;
    uint32_t distinct_functions; /* How many different functions its path has. */
    uint32_t earlier_call;       /* The nearest ancestor in the same function, or PROFILE_NONE. */
    bool has_mixed_children;     /* Some of its children's calls were made by a recursive call that is inside. */
};

/*
 * Fills in each node's state, keeping in `innermost` the latest node of each function on the current path. If no new
 * function has joined the path since a function's earlier call, the tree hangs the calls of the recursive call from
 * that earlier one (cpu/calls/tree/tree.h). If only the recursive call is inside, the children of the earlier one are
 * then a mixture of calls from inside and from outside.
 */
static void locate_nodes(const struct bounding *b, struct node_state *states)
{
    const struct profile *profile = b->profile;
    const struct profile_node *nodes = profile->nodes.items;
    uint32_t *innermost = alloc_resize(NULL, profile->functions.count, sizeof *innermost);
    uint32_t path_end = PROFILE_NONE;

    for (size_t function = 0; function < profile->functions.count; function++)
        innermost[function] = PROFILE_NONE;
    for (uint32_t row = 0; row < profile->nodes.count; path_end = row++) {
        for (; path_end != nodes[row].parent; path_end = nodes[path_end].parent) {
            if (nodes[path_end].arc != PROFILE_NONE)
                innermost[profile_node_function(profile, path_end)] = states[path_end].earlier_call;
        }

        struct node_state *state = &states[row];
        if (nodes[row].parent != PROFILE_NONE) {
            state->call_context = states[nodes[row].parent].call_context;
            state->distinct_functions = states[nodes[row].parent].distinct_functions;
        }
        if (nodes[row].arc == PROFILE_NONE)
            continue;

        uint32_t function = profile_node_function(profile, row), earlier = innermost[function];
        if (b->arc_leads_in[nodes[row].arc])
            state->call_context = CALLED_INSIDE;
        if (earlier == PROFILE_NONE)
            state->distinct_functions++;
        else if (states[earlier].distinct_functions == state->distinct_functions)
            states[earlier].has_mixed_children |= state->call_context == CALLED_INSIDE;
        state->earlier_call = earlier;
        innermost[function] = row;
    }
    free(innermost);
}

static void add_tree(struct bounding *b)
{
    const struct profile *profile = b->profile;
    struct node_state *states = alloc_zeroed(profile->nodes.count, sizeof *states);

    locate_nodes(b, states);
    for (uint32_t row = 0; row < profile->nodes.count; row++) {
        uint32_t parent = profile->nodes.items[row].parent, function = profile_node_function(profile, row);
        uint64_t self = cost_row(&profile->node_costs, row)[b->event];
        struct node_state *state = &states[row];

        if (state->call_context == CALLED_OUTSIDE && parent != PROFILE_NONE &&
            (states[parent].has_mixed_children || states[parent].call_context == CALLED_EITHER))
            state->call_context = CALLED_EITHER;
        b->cost.least += state->call_context == CALLED_INSIDE ? self : 0;
        b->cost.most += state->call_context != CALLED_OUTSIDE ? self : 0;
        if (function != PROFILE_NONE)
            b->functions[function].self[state->call_context] += self;
    }
    free(states);
}

/* ---- Folded calls, which are placed by what can lead to their callers ---- */

/* Sets each function's `may_be_inside` and `may_be_outside`, by iterating until nothing changes. */
static void spread_along_arcs(struct bounding *b)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t row = 0; row < b->profile->arcs.count; row++) {
            const struct profile_arc *arc = &b->profile->arcs.items[row];
            bool is_root = arc->kind == ARC_ROOT;
            struct function_state *callee = &b->functions[arc->callee];
            bool is_inside = b->arc_leads_in[row] || (!is_root && b->functions[arc->caller].may_be_inside);
            bool is_outside = !b->arc_leads_in[row] && (is_root || b->functions[arc->caller].may_be_outside);

            has_changed |= (is_inside && !callee->may_be_inside) || (is_outside && !callee->may_be_outside);
            callee->may_be_inside |= is_inside;
            callee->may_be_outside |= is_outside;
        }
    }
}

static enum call_context locate_caller(const struct bounding *b, const struct ledger_row *calls)
{
    const struct profile_arc *arc = &b->profile->arcs.items[calls->arc];

    if (calls->nesting == NESTING_RECURSIVE && b->members[arc->callee])
        return CALLED_INSIDE;
    if (arc->kind == ARC_ROOT || !b->functions[arc->caller].may_be_inside)
        return CALLED_OUTSIDE;
    return b->functions[arc->caller].may_be_outside ? CALLED_EITHER : CALLED_INSIDE;
}

/* Adds the folded calls that lead into the chosen code from outside it. Doubtful ones raise only the upper bound. */
static void add_ledger(struct bounding *b)
{
    const struct profile_ledger *ledger = &b->profile->ledger;
    struct cost_table folded = profile_sum_folded(b->profile);
    uint64_t uncertain = 0, all_folded = folded.values[b->event];

    spread_along_arcs(b);
    for (size_t row = 0; row < ledger->rows.count; row++) {
        const struct ledger_row *calls = &ledger->rows.items[row];
        enum call_context caller = locate_caller(b, calls);
        bool leads_in = b->arc_leads_in[calls->arc];
        uint64_t inclusive = cost_row(&ledger->inclusive, row)[b->event];

        b->functions[b->profile->arcs.items[calls->arc].callee].self[leads_in ? CALLED_INSIDE : caller] +=
            cost_row(&ledger->self, row)[b->event];
        if (!leads_in || caller == CALLED_INSIDE)
            continue;
        if (calls->nesting == NESTING_RECURSIVE) {
            /* The ledger has no inclusive cost for a recursive call, so any of the folded cost may be inside. */
            uncertain = all_folded;
        } else if (caller == CALLED_EITHER) {
            uncertain = MIN(uncertain + inclusive, all_folded);
        } else {
            b->cost.least += inclusive;
            b->cost.most += inclusive;
        }
    }
    b->cost.most += uncertain;
    free(folded.values);
}

/* ---- The inlined instructions, less what has been counted already ---- */

/*
 * The self cost that a function spent inside has been counted already, and any of its inlined instructions may be part
 * of that. So the inlined instructions add at least what they cost beyond that, and at most what the function spent
 * outside.
 */
static void add_instructions(struct bounding *b, const bool *places)
{
    const struct profile *profile = b->profile;

    for (size_t row = 0; row < profile->pcs.count; row++) {
        const struct profile_pc *pc = &profile->pcs.items[row];
        if (profile_pc_is_at(pc, places))
            b->functions[pc->function].inlined += cost_row(&profile->pc_costs, row)[b->event];
    }
    for (size_t row = 0; row < profile->functions.count; row++) {
        const struct function_state *function = &b->functions[row];
        const uint64_t *self = function->self;
        b->cost.least += function->inlined - MIN(function->inlined, self[CALLED_INSIDE] + self[CALLED_EITHER]);
        b->cost.most += MIN(function->inlined, self[CALLED_OUTSIDE] + self[CALLED_EITHER]);
    }
}

struct cost_bounds profile_bound_inlined(const struct profile *profile, const bool *functions, const bool *places,
                                         size_t event)
{
    struct bounding b = {
        .profile = profile,
        .members = functions,
        .event = event,
        .arc_leads_in = alloc_zeroed(profile->arcs.count, sizeof *b.arc_leads_in),
        .functions = alloc_zeroed(profile->functions.count, sizeof *b.functions),
    };

    mark_arcs(&b, places);
    add_tree(&b);
    if (profile->ledger.rows.count > 0)
        add_ledger(&b);
    add_instructions(&b, places);
    free(b.functions);
    free(b.arc_leads_in);
    return b.cost;
}
