/* Measures a limit's target in each profile, and checks that none of its cost can have moved out of sight. */
#include "profile/diff/function_cost.h"

#include "profile/analysis/groups.h"
#include "profile/graph/tree.h"
#include "profile/model/event_order.h"
#include "support/base/alloc.h"

/* ---- Measuring ---- */

/* In a profile that has not been narrowed, only a truncated call tree makes a function inexact. */
static bool was_truncated(const struct profile *profile)
{
    ARRAY_FOR_EACH (function, &profile->functions) {
        if (function->precision != EXACT)
            return true;
    }
    return false;
}

static bool refuse_inexact(const struct profile *profile, enum side side, struct error *err)
{
    error_set(err, "the cost is inexact in the %s profile, ", side_name(side));
    if (was_truncated(profile))
        return error_append(err, "whose call tree was truncated; profile that program again with this sim");
    return error_append(err, "because these functions may have called each other in stacks that were folded; give each "
                             "function a limit of its own, or profile with a larger --max-stacks");
}

static bool count_calls(const struct target *target, enum side side, const struct target_code *code, uint64_t *calls,
                        struct error *err)
{
    for (size_t row = 0; row < target->comparison->functions.count; row++)
        *calls += target->functions[row] != PROFILE_NONE ? target->comparison->functions.items[row].calls[side] : 0;
    return !code->is_inlined ||
           error_set(err,
                     "it is inlined in the %s profile, where its calls cannot be counted; limit its instructions, "
                     "or mark it noinline",
                     side_name(side));
}

/* Time with several of the functions on the stack counts once. Returns false if the cost is inexact. */
static bool sum_cost(const struct profile *profile, const struct target_code *code, size_t event,
                     struct cost_bounds *cost)
{
    uint32_t *groups = alloc_zeroed(profile->functions.count, sizeof *groups);

    for (size_t row = 0; row < profile->functions.count; row++)
        groups[row] = code->functions[row] ? 0 : PROFILE_NONE;

    struct group_costs called = profile_sum_groups(profile, groups, 1);
    bool is_known = !called.is_inexact[0] && !(code->is_inlined && was_truncated(profile));
    *cost = (struct cost_bounds){ called.inclusive.values[event], called.inclusive.values[event] };
    /* The calls that are still made are part of the whole, so their cost is a lower bound too. */
    if (code->is_inlined) {
        struct cost_bounds whole = profile_bound_inlined(profile, code->functions, code->places, event);
        *cost = (struct cost_bounds){ MAX(whole.least, cost->least), whole.most };
    }
    group_costs_free(&called);
    free(groups);
    return is_known;
}

static bool measure(const struct target *target, enum side side, size_t event, bool only_survivors,
                    struct cost_bounds *cost, struct error *err)
{
    const struct profile *profile = target->comparison->profiles[side];
    struct target_code code = target_code_find(target, side, only_survivors);
    bool ok;

    if (event == CALLS_AS_EVENT) {
        *cost = (struct cost_bounds){ 0 };
        ok = count_calls(target, side, &code, &cost->least, err);
        cost->most = cost->least;
    } else {
        ok = sum_cost(profile, &code, event, cost) || refuse_inexact(profile, side, err);
    }
    target_code_free(&code);
    return ok;
}

/* ---- Costs that may have moved out of sight ---- */

/*
 * Whether the *survivors*, the target's functions that also ran in the new profile, had all of its old cost. The
 * vanished ones then ran only below survivors, whose inclusive cost still has that work, wherever it has moved.
 */
static bool survivors_have_whole_cost(const struct target *target, size_t event)
{
    struct cost_bounds all, survivors;
    struct error ignored;

    return event != CALLS_AS_EVENT && measure(target, OLD, EVENT_INSTRUCTIONS, false, &all, &ignored) &&
           measure(target, OLD, EVENT_INSTRUCTIONS, true, &survivors, &ignored) && all.least == survivors.least &&
           all.most == survivors.most;
}

/* Fails if one of the target's functions is gone from the new profile, and may have taken some cost with it. */
static bool check_vanished(const struct target *target, size_t event, bool is_forced, struct error *err)
{
    const char *vanished = NULL;
    bool has_survivor = false;

    ARRAY_FOR_EACH (function, &target->names) {
        vanished = vanished || function->has_run[NEW] ? vanished : function->name;
        has_survivor |= function->has_run[NEW];
    }
    if (!vanished || (has_survivor && (is_forced || survivors_have_whole_cost(target, event))))
        return true;
    return error_set(err,
                     "%.200s ran in the old profile, and is not to be found in the new one. If it was inlined or "
                     "stripped, build with -g; if it was renamed, merged with another or removed, %s",
                     vanished, has_survivor ? "change the limit or add --force" : "change the limit");
}

/* How one of the comparison's functions uses the target. */
struct caller {
    uint64_t calls[SIDE_COUNT]; /* Its calls of the target within its own object, since no others can be inlined. */
    bool had_inlined_copy;
    bool is_counted, has_lines; /* In the new profile: it has instructions, and debug information for them. */
};

static void add_calls(const struct target *target, enum side side, uint32_t arc_row, uint64_t entries,
                      struct caller *callers)
{
    const struct profile *profile = target->comparison->profiles[side];
    const struct profile_arc *arc = &profile->arcs.items[arc_row];
    const uint32_t *rows = target->comparison->rows[side];

    if (arc_is_call(arc) && target->functions[rows[arc->callee]] != PROFILE_NONE &&
        target->functions[rows[arc->caller]] == PROFILE_NONE &&
        profile_object_of(profile, arc->caller) == profile_object_of(profile, arc->callee))
        callers[rows[arc->caller]].calls[side] += entries;
}

static struct caller *find_callers(const struct target *target)
{
    const struct comparison *c = target->comparison;
    struct caller *callers = alloc_zeroed(c->functions.count, sizeof *callers);
    struct target_code old = target_code_find(target, OLD, false);

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        uint64_t *entries = profile_count_arc_entries(c->profiles[side]);
        for (uint32_t arc = 0; arc < c->profiles[side]->arcs.count; arc++)
            add_calls(target, side, arc, entries[arc], callers);
        free(entries);
    }
    ARRAY_FOR_EACH (pc, &c->profiles[OLD]->pcs) {
        if (profile_pc_is_at(pc, old.places) && !old.functions[pc->function])
            callers[c->rows[OLD][pc->function]].had_inlined_copy = true;
    }
    ARRAY_FOR_EACH (pc, &c->profiles[NEW]->pcs) {
        callers[c->rows[NEW][pc->function]].is_counted = true;
        callers[c->rows[NEW][pc->function]].has_lines |= profile_shows_inlining(c->profiles[NEW], pc);
    }
    target_code_free(&old);
    return callers;
}

/*
 * Whether the new profile would show inlining in a function. One that is gone, or that --only left out, is judged by
 * the rest of its object.
 */
static bool has_lines_now(const struct comparison *c, const struct caller *callers, size_t row)
{
    for (size_t other = 0; !callers[row].is_counted && other < c->functions.count; other++) {
        if (callers[other].has_lines && strcmp(c->functions.items[other].object, c->functions.items[row].object) == 0)
            return true;
    }
    return callers[row].has_lines;
}

/*
 * Fails if a caller may now have the target inlined, and has no debug information to show it. An inlined call would
 * then look like one that has been saved.
 */
static bool check_lost_calls(const struct target *target, struct error *err)
{
    const struct comparison *c = target->comparison;
    struct caller *callers = find_callers(target);
    uint64_t calls[SIDE_COUNT] = { 0 };
    bool ok = true;

    for (size_t row = 0; row < c->functions.count; row++) {
        calls[OLD] += callers[row].calls[OLD];
        calls[NEW] += callers[row].calls[NEW];
    }
    for (size_t row = 0; ok && row < c->functions.count; row++) {
        const struct compared_function *function = &c->functions.items[row];
        /* A caller that is gone may only have been renamed, so it counts only if the calls have fallen overall. */
        bool has_lost_calls =
            callers[row].calls[NEW] < callers[row].calls[OLD] && (function->has_run[NEW] || calls[NEW] < calls[OLD]);
        if ((has_lost_calls || callers[row].had_inlined_copy) && !has_lines_now(c, callers, row))
            ok = error_set(err,
                           "it may be inlined in %.200s, and the new profile has no debug information to tell; build "
                           "with -g, or add --force",
                           function->label);
    }
    free(callers);
    return ok;
}

/* Whether the target may have waited for another thread in the new run. */
static bool may_have_waited(const struct target *target)
{
    uint32_t event = profile_find_event(target->comparison->profiles[NEW], "context_switches");
    struct cost_bounds switches;
    struct error ignored;

    return event != PROFILE_NONE && (!measure(target, NEW, event, false, &switches, &ignored) || switches.most > 0);
}

/* Fills in `hidden`. The change that is seen is taken at its worst, as the limit is judged. */
static void find_hidden_growth(const struct target *target, size_t event, struct function_cost *cost)
{
    struct target_code code[SIDE_COUNT] = { target_code_find(target, OLD, false),
                                            target_code_find(target, NEW, false) };
    int64_t seen = (int64_t)(cost->sides[NEW].most - cost->sides[OLD].least);

    hidden_growth_find_inlined(target->comparison, code, event, seen, &cost->hidden);
    if (event != CALLS_AS_EVENT && may_have_waited(target))
        cost->hidden.in_threads = hidden_growth_in_threads(target->comparison, code, event);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        target_code_free(&code[side]);
}

bool function_cost_measure(const struct comparison *comparison, const char *pattern, size_t event, bool is_forced,
                           struct function_cost *cost, struct error *err)
{
    struct target target;

    *cost = (struct function_cost){ 0 };
    bool ok = (target_init(&target, comparison, pattern) || target_refuse_unknown(&target, err)) &&
              check_vanished(&target, event, is_forced, err) && (is_forced || check_lost_calls(&target, err)) &&
              measure(&target, OLD, event, false, &cost->sides[OLD], err) &&
              measure(&target, NEW, event, false, &cost->sides[NEW], err);
    cost->includes_others = ok && target_shares_code(&target);
    if (ok && !is_forced)
        find_hidden_growth(&target, event, cost);
    target_free(&target);
    return ok;
}

bool function_cost_check_only(const struct comparison *comparison, const char *pattern, struct error *err)
{
    struct target target;
    bool ok = !target_init(&target, comparison, pattern) ||
              (check_vanished(&target, EVENT_INSTRUCTIONS, false, err) && check_lost_calls(&target, err));

    target_free(&target);
    return ok;
}
