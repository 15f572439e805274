#include "profile/diff/function_cost.h"

#include <fnmatch.h>

#include "profile/analysis/groups.h"
#include "profile/model/copies.h"
#include "profile/model/event_order.h"
#include "profile/model/names.h"
#include "support/base/alloc.h"
#include "support/text/suggest.h"

/* A function that the pattern matches, with all its copies. */
struct named_function {
    char *name; /* The short one. */
    bool has_run[SIDE_COUNT];
};

/* Functions and inlined symbols have the row of their name, or PROFILE_NONE. */
struct following {
    const struct comparison *comparison;
    const char *pattern;
    char *plain_pattern; /* Demangled, and without a copy's suffix. */
    bool is_glob;
    ARRAY(struct named_function) names;
    uint32_t *functions; /* By the comparison's rows. */
    uint32_t *symbols[SIDE_COUNT];
};

/* ---- Names ---- */

static bool is_spelt(const struct following *f, const char *spelling)
{
    return (f->is_glob ? fnmatch(f->pattern, spelling, 0) : strcmp(f->plain_pattern, spelling)) == 0;
}

static uint32_t add_name(struct following *f, const char *name)
{
    ARRAY_FOR_EACH (known, &f->names) {
        if (strcmp(known->name, name) == 0)
            return known - f->names.items;
    }
    ARRAY_PUSH(&f->names)->name = alloc_string(name);
    return f->names.count - 1;
}

static uint32_t match_symbol(struct following *f, const char *symbol, bool is_named_otherwise)
{
    char *original = symbol_before_copying(symbol);
    char *name = display_name(original), *short_name = display_short_name(original);
    bool is_match = is_named_otherwise || is_spelt(f, name) || is_spelt(f, short_name);
    uint32_t row = is_match ? add_name(f, short_name) : PROFILE_NONE;

    free(short_name);
    free(name);
    free(original);
    return row;
}

/* Only the first `count` names are those of functions that were called. */
static uint32_t match_inlined(struct following *f, const char *symbol, size_t count)
{
    for (uint32_t row = 0; row < count; row++) {
        if (inlined_symbol_stands_for(symbol, f->names.items[row].name))
            return row;
    }
    return match_symbol(f, symbol, false);
}

static bool find_names(struct following *f, bool is_glob)
{
    const struct comparison *c = f->comparison;

    f->is_glob = is_glob;
    for (size_t row = 0; row < c->functions.count; row++) {
        const struct compared_function *function = &c->functions.items[row];
        bool is_match = is_spelt(f, function->name) || is_spelt(f, function->label) ||
                        aliases_match(function->aliases, f->pattern, is_glob);
        f->functions[row] = match_symbol(f, function->symbol, is_match);
        for (enum side side = 0; f->functions[row] != PROFILE_NONE && side < SIDE_COUNT; side++)
            f->names.items[f->functions[row]].has_run[side] |= function->has_run[side];
    }

    size_t called_count = f->names.count;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct lines *lines = &c->profiles[side]->lines;
        for (size_t row = 0; row < lines->symbols.count; row++) {
            f->symbols[side][row] = match_inlined(f, lines->symbols.items[row], called_count);
            if (f->symbols[side][row] != PROFILE_NONE)
                f->names.items[f->symbols[side][row]].has_run[side] = true;
        }
    }
    return f->names.count > 0;
}

static bool refuse_unknown(const struct following *f, struct error *err)
{
    struct suggestion suggestion = { .typed = f->pattern };

    ARRAY_FOR_EACH (function, &f->comparison->functions)
        suggestion_offer(&suggestion, function->name);
    error_set(err, "no function named '%.200s' ran in either profile", f->pattern);
    if (suggestion.nearest)
        error_append(err, " (did you mean %s?)", suggestion.nearest);
    return error_append(err, "; one that is always inlined has a name only if it is built with -g");
}

/* ---- Costs ---- */

static bool is_chosen(const struct following *f, uint32_t name, bool only_survivors)
{
    return name != PROFILE_NONE && (!only_survivors || f->names.items[name].has_run[NEW]);
}

static struct choice choose(const struct following *f, enum side side, bool only_survivors)
{
    const struct profile *profile = f->comparison->profiles[side];
    bool *symbols = alloc_zeroed(profile->lines.symbols.count, sizeof *symbols);
    struct choice choice = { .functions = alloc_zeroed(profile->functions.count, sizeof *choice.functions) };

    for (size_t row = 0; row < profile->functions.count; row++)
        choice.functions[row] = is_chosen(f, f->functions[f->comparison->rows[side][row]], only_survivors);
    for (size_t row = 0; row < profile->lines.symbols.count; row++)
        symbols[row] = is_chosen(f, f->symbols[side][row], only_survivors);
    choice.places = lines_find_inlined(&profile->lines, symbols);
    ARRAY_FOR_EACH (pc, &profile->pcs)
        choice.is_inlined |= pc->place != LINES_NONE && choice.places[pc->place] && !choice.functions[pc->function];
    free(symbols);
    return choice;
}

static void choice_free(struct choice *choice)
{
    free(choice->functions);
    free(choice->places);
}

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

static bool count_calls(const struct following *f, enum side side, const struct choice *choice, uint64_t *calls,
                        struct error *err)
{
    for (size_t row = 0; row < f->comparison->functions.count; row++)
        *calls += f->functions[row] != PROFILE_NONE ? f->comparison->functions.items[row].calls[side] : 0;
    return !choice->is_inlined ||
           error_set(err,
                     "it is inlined in the %s profile, where its calls cannot be counted; limit its instructions, "
                     "or mark it noinline",
                     side_name(side));
}

/* Time with several of the functions on the stack counts once. */
static bool sum_cost(const struct profile *profile, const struct choice *choice, size_t event, struct cost_bounds *cost)
{
    uint32_t *groups = alloc_zeroed(profile->functions.count, sizeof *groups);

    for (size_t row = 0; row < profile->functions.count; row++)
        groups[row] = choice->functions[row] ? 0 : PROFILE_NONE;

    struct group_costs called = profile_sum_groups(profile, groups, 1);
    bool is_known = !called.is_inexact[0] && !(choice->is_inlined && was_truncated(profile));
    *cost = (struct cost_bounds){ called.inclusive.values[event], called.inclusive.values[event] };
    if (choice->is_inlined) {
        struct cost_bounds whole = profile_bound_inlined(profile, choice->functions, choice->places, event);
        *cost = (struct cost_bounds){ MAX(whole.least, cost->least), whole.most };
    }
    group_costs_free(&called);
    free(groups);
    return is_known;
}

static bool measure(const struct following *f, enum side side, size_t event, bool only_survivors,
                    struct cost_bounds *cost, struct error *err)
{
    const struct profile *profile = f->comparison->profiles[side];
    struct choice choice = choose(f, side, only_survivors);
    bool ok;

    if (event == FOLLOW_CALLS) {
        *cost = (struct cost_bounds){ 0 };
        ok = count_calls(f, side, &choice, &cost->least, err);
        cost->most = cost->least;
    } else {
        ok = sum_cost(profile, &choice, event, cost) || refuse_inexact(profile, side, err);
    }
    choice_free(&choice);
    return ok;
}

/* ---- Costs that may have moved out of sight ---- */

/* A function that ran only below others that are still there has left its work in them, wherever it went. */
static bool are_survivors_enough(const struct following *f, size_t event)
{
    struct cost_bounds all, survivors;
    struct error ignored;

    return event != FOLLOW_CALLS && measure(f, OLD, EVENT_INSTRUCTIONS, false, &all, &ignored) &&
           measure(f, OLD, EVENT_INSTRUCTIONS, true, &survivors, &ignored) && all.least == survivors.least &&
           all.most == survivors.most;
}

static bool check_vanished(const struct following *f, size_t event, bool is_forced, struct error *err)
{
    const char *vanished = NULL;
    bool has_survivor = false;

    ARRAY_FOR_EACH (function, &f->names) {
        vanished = vanished || function->has_run[NEW] ? vanished : function->name;
        has_survivor |= function->has_run[NEW];
    }
    if (!vanished || (has_survivor && (is_forced || are_survivors_enough(f, event))))
        return true;
    return error_set(err,
                     "%.200s ran in the old profile, and is not to be found in the new one. If it was inlined or "
                     "stripped, build with -g; if it was renamed, merged with another or removed, %s",
                     vanished, has_survivor ? "change the limit or add --force" : "change the limit");
}

static bool is_named(const struct following *f, const char *symbol)
{
    char *name = display_original_name(symbol), *short_name = display_short_name(symbol);
    bool is_match = is_spelt(f, name) || is_spelt(f, short_name);

    free(short_name);
    free(name);
    return is_match;
}

static bool shares_code_with_others(const struct following *f)
{
    for (size_t row = 0; row < f->comparison->functions.count; row++) {
        const struct compared_function *function = &f->comparison->functions.items[row];
        for (size_t i = 0; f->functions[row] != PROFILE_NONE && i < function->aliases.shared_count; i++) {
            if (!is_named(f, function->aliases.symbols[i]) || !is_named(f, function->symbol))
                return true;
        }
    }
    return false;
}

/* How one of the comparison's functions uses the chosen code. */
struct user {
    uint64_t calls[SIDE_COUNT]; /* Only within its own object, since no others can be inlined. */
    bool had_inlined_copy;
    bool is_counted, has_lines; /* In the new profile. */
};

static void add_use(const struct following *f, enum side side, uint32_t arc_row, uint64_t entries, struct user *users)
{
    const struct profile *profile = f->comparison->profiles[side];
    const struct profile_arc *arc = &profile->arcs.items[arc_row];
    const uint32_t *rows = f->comparison->rows[side];

    if (arc_is_call(arc) && f->functions[rows[arc->callee]] != PROFILE_NONE &&
        f->functions[rows[arc->caller]] == PROFILE_NONE &&
        profile_object_of(profile, arc->caller) == profile_object_of(profile, arc->callee))
        users[rows[arc->caller]].calls[side] += entries;
}

static struct user *find_users(const struct following *f)
{
    const struct comparison *c = f->comparison;
    struct user *users = alloc_zeroed(c->functions.count, sizeof *users);
    struct choice old = choose(f, OLD, false);

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        ARRAY_FOR_EACH (node, &c->profiles[side]->nodes) {
            if (node->arc != PROFILE_NONE)
                add_use(f, side, node->arc, node->entries, users);
        }
        ARRAY_FOR_EACH (row, &c->profiles[side]->ledger.rows)
            add_use(f, side, row->arc, row->entries, users);
    }
    ARRAY_FOR_EACH (pc, &c->profiles[OLD]->pcs) {
        if (pc->place != LINES_NONE && old.places[pc->place] && !old.functions[pc->function])
            users[c->rows[OLD][pc->function]].had_inlined_copy = true;
    }
    ARRAY_FOR_EACH (pc, &c->profiles[NEW]->pcs) {
        users[c->rows[NEW][pc->function]].is_counted = true;
        users[c->rows[NEW][pc->function]].has_lines |= profile_shows_inlining(c->profiles[NEW], pc);
    }
    choice_free(&old);
    return users;
}

/* A function that is gone, or that --only left out, is judged by the rest of its object. */
static bool has_lines_now(const struct comparison *c, const struct user *users, size_t row)
{
    for (size_t other = 0; !users[row].is_counted && other < c->functions.count; other++) {
        if (users[other].has_lines && strcmp(c->functions.items[other].object, c->functions.items[row].object) == 0)
            return true;
    }
    return users[row].has_lines;
}

/* Without debug information, a call that has been inlined looks like one that has been saved. */
static bool check_lost_calls(const struct following *f, struct error *err)
{
    const struct comparison *c = f->comparison;
    struct user *users = find_users(f);
    uint64_t calls[SIDE_COUNT] = { 0 };
    bool ok = true;

    for (size_t row = 0; row < c->functions.count; row++) {
        calls[OLD] += users[row].calls[OLD];
        calls[NEW] += users[row].calls[NEW];
    }
    for (size_t row = 0; ok && row < c->functions.count; row++) {
        const struct compared_function *function = &c->functions.items[row];
        bool has_lost_calls =
            users[row].calls[NEW] < users[row].calls[OLD] && (function->has_run[NEW] || calls[NEW] < calls[OLD]);
        if ((has_lost_calls || users[row].had_inlined_copy) && !has_lines_now(c, users, row))
            ok = error_set(err,
                           "it may be inlined in %.200s, and the new profile has no debug information to tell; build "
                           "with -g, or add --force",
                           function->label);
    }
    free(users);
    return ok;
}

static bool waits(const struct following *f)
{
    uint32_t event = profile_find_event(f->comparison->profiles[NEW], "context_switches");
    struct cost_bounds switches;
    struct error ignored;

    return event != PROFILE_NONE && (!measure(f, NEW, event, false, &switches, &ignored) || switches.most > 0);
}

static void find_unseen(const struct following *f, size_t event, struct followed_cost *cost)
{
    struct choice choices[SIDE_COUNT] = { choose(f, OLD, false), choose(f, NEW, false) };
    int64_t seen = (int64_t)(cost->sides[NEW].most - cost->sides[OLD].least);

    unseen_find_inlined(f->comparison, choices, event, seen, &cost->unseen);
    if (event != FOLLOW_CALLS && waits(f))
        cost->unseen.in_threads = unseen_in_threads(f->comparison, choices, event);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        choice_free(&choices[side]);
}

/* Gives whether the pattern matches. Call following_free in either case. */
static bool following_init(struct following *f, const struct comparison *comparison, const char *pattern)
{
    *f = (struct following){
        .comparison = comparison,
        .pattern = pattern,
        .plain_pattern = display_original_name(pattern),
        .functions = alloc_zeroed(comparison->functions.count, sizeof *f->functions),
    };
    for (enum side side = 0; side < SIDE_COUNT; side++)
        f->symbols[side] = alloc_zeroed(comparison->profiles[side]->lines.symbols.count, sizeof(uint32_t));
    return find_names(f, false) || find_names(f, true);
}

static void following_free(struct following *f)
{
    ARRAY_FOR_EACH (function, &f->names)
        free(function->name);
    ARRAY_FREE(&f->names);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        free(f->symbols[side]);
    free(f->functions);
    free(f->plain_pattern);
}

bool follow_functions(const struct comparison *comparison, const char *pattern, size_t event, bool is_forced,
                      struct followed_cost *cost, struct error *err)
{
    struct following f;

    *cost = (struct followed_cost){ 0 };
    bool ok = (following_init(&f, comparison, pattern) || refuse_unknown(&f, err)) &&
              check_vanished(&f, event, is_forced, err) && (is_forced || check_lost_calls(&f, err)) &&
              measure(&f, OLD, event, false, &cost->sides[OLD], err) &&
              measure(&f, NEW, event, false, &cost->sides[NEW], err);
    cost->includes_others = ok && shares_code_with_others(&f);
    if (ok && !is_forced)
        find_unseen(&f, event, cost);
    following_free(&f);
    return ok;
}

bool follow_selection(const struct comparison *comparison, const char *pattern, struct error *err)
{
    struct following f;
    bool ok = !following_init(&f, comparison, pattern) ||
              (check_vanished(&f, EVENT_INSTRUCTIONS, false, err) && check_lost_calls(&f, err));

    following_free(&f);
    return ok;
}
