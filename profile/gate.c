#include "profile/gate.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "profile/groups.h"
#include "profile/names.h"
#include "support/alloc.h"
#include "support/parse.h"
#include "support/suggest.h"

/* What a limit bounds. */
enum figure {
    FIGURE_CALLS,
    FIGURE_STACK,
    FIGURE_INTERRUPT,
    FIGURE_EVENTS, /* The first of the profile's events. */
};

struct request {
    const struct comparison *comparison;
    const char *name; /* Of a function, or of a stack; or null. */
    unsigned figure;
};

static char *trim(char *text)
{
    size_t length = strlen(text);

    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text + strspn(text, " \t");
}

static bool parse_figure(const struct comparison *c, const char *text, unsigned *figure, struct error *err)
{
    text_list names = { 0 };

    *ARRAY_PUSH(&names) = "calls";
    *ARRAY_PUSH(&names) = "stack";
    *ARRAY_PUSH(&names) = "interrupt";
    for (size_t event = 0; event < c->event_count; event++)
        *ARRAY_PUSH(&names) = c->profiles[NEW]->events.items[event];
    bool is_known = parse_choice("figure", names.items, names.count, text, figure, err);
    ARRAY_FREE(&names);
    return is_known;
}

static bool is_named(const struct compared_function *function, const char *pattern, bool is_glob)
{
    char *short_name = display_short_name(function->symbol), *typed = display_original_name(pattern);
    const char *spellings[] = { function->name, function->label, short_name };
    bool is_found = aliases_match(function->aliases, pattern, is_glob);

    for (size_t i = 0; i < COUNT(spellings); i++)
        is_found |= (is_glob ? fnmatch(pattern, spellings[i], 0) : strcmp(typed, spellings[i])) == 0;
    free(typed);
    free(short_name);
    return is_found;
}

static bool mark_named(const struct request *r, bool is_glob, bool *is_chosen)
{
    bool is_found = false;

    for (size_t row = 0; row < r->comparison->functions.count; row++) {
        is_chosen[row] = is_named(&r->comparison->functions.items[row], r->name, is_glob);
        is_found |= is_chosen[row];
    }
    return is_found;
}

/* For each of the comparison's functions, whether it is named. Null if none is. */
static bool *find_functions(const struct request *r, struct error *err)
{
    const struct comparison *c = r->comparison;
    bool *is_chosen = alloc_zeroed(c->functions.count, sizeof *is_chosen);
    struct suggestion suggestion = { .typed = r->name };

    if (mark_named(r, false, is_chosen) || mark_named(r, true, is_chosen))
        return is_chosen;

    ARRAY_FOR_EACH (function, &c->functions)
        suggestion_offer(&suggestion, function->name);
    error_set(err, "no function named '%.200s' ran in either profile", r->name);
    if (suggestion.nearest)
        error_append(err, " (did you mean %s?)", suggestion.nearest);
    error_append(err, "; one that is always inlined has no name");
    free(is_chosen);
    return NULL;
}

static bool refuse_inexact(const struct request *r, enum side side, struct error *err)
{
    const char *which = side == OLD ? "old" : "new";

    ARRAY_FOR_EACH (function, &r->comparison->profiles[side]->functions) {
        if (function->precision != EXACT)
            return error_set(err,
                             "the cost is inexact in the %s profile, whose call tree was truncated; "
                             "profile that program again with this sim",
                             which);
    }
    return error_set(err,
                     "the cost is inexact in the %s profile, because these functions may have called each other in "
                     "stacks that were folded; give each function a limit of its own, or profile with a larger "
                     "--max-stacks",
                     which);
}

/* Time with several of the functions on the stack counts once. */
static bool measure_inclusive(const struct request *r, enum side side, const bool *is_chosen, uint64_t *value,
                              struct error *err)
{
    const struct profile *profile = r->comparison->profiles[side];
    uint32_t *groups = alloc_zeroed(profile->functions.count, sizeof *groups);

    for (size_t row = 0; row < profile->functions.count; row++)
        groups[row] = is_chosen[r->comparison->rows[side][row]] ? 0 : PROFILE_NONE;

    struct group_costs costs = profile_sum_groups(profile, groups, 1);
    bool is_exact = !costs.is_inexact[0];
    *value = cost_row(&costs.inclusive, 0)[r->figure - FIGURE_EVENTS];
    group_costs_free(&costs);
    free(groups);
    return is_exact || refuse_inexact(r, side, err);
}

/* Of calls or an event. `is_chosen` is null for the whole run. */
static bool measure(const struct request *r, enum side side, const bool *is_chosen, uint64_t *value, struct error *err)
{
    const struct comparison *c = r->comparison;

    if (r->figure == FIGURE_CALLS) {
        for (size_t row = 0; row < c->functions.count; row++)
            *value += !is_chosen || is_chosen[row] ? c->functions.items[row].calls[side] : 0;
        return true;
    }
    if (is_chosen)
        return measure_inclusive(r, side, is_chosen, value, err);
    *value = cost_row(&c->total[side], 0)[r->figure - FIGURE_EVENTS];
    return true;
}

/* One stack or one handler, in both profiles. */
struct candidate {
    const char *name;
    uint64_t values[SIDE_COUNT];
};

typedef ARRAY(struct candidate) candidate_list;

static void offer(candidate_list *candidates, const char *name, enum side side, uint64_t value)
{
    ARRAY_FOR_EACH (known, candidates) {
        if (strcmp(known->name, name) == 0) {
            known->values[side] = MAX(known->values[side], value);
            return;
        }
    }
    struct candidate *added = ARRAY_PUSH(candidates);
    added->name = name;
    added->values[side] = value;
}

static candidate_list list_candidates(const struct request *r)
{
    const struct comparison *c = r->comparison;
    candidate_list candidates = { 0 };

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        ARRAY_FOR_EACH (stack, &c->profiles[side]->stacks) {
            if (r->figure == FIGURE_STACK && (!r->name || fnmatch(r->name, stack->name, 0) == 0))
                offer(&candidates, stack->name, side, stack->peak_bytes);
        }
        ARRAY_FOR_EACH (interrupt, &c->profiles[side]->interrupts) {
            const char *handler = interrupt->function == PROFILE_NONE
                                      ? interrupt->name
                                      : c->functions.items[c->rows[side][interrupt->function]].name;
            if (r->figure == FIGURE_INTERRUPT &&
                (!r->name || fnmatch(r->name, handler, 0) == 0 || fnmatch(r->name, interrupt->name, 0) == 0))
                offer(&candidates, handler, side, interrupt->worst_cycles);
        }
    }
    return candidates;
}

struct allowance {
    long double amount;
    bool is_percent;
};

/* How far the increase goes past what is allowed. */
static long double excess(const uint64_t values[SIDE_COUNT], struct allowance allowance)
{
    long double old = values[OLD], increase = values[NEW] - old;

    if (!allowance.is_percent)
        return increase - allowance.amount;
    if (old == 0)
        return increase;
    /* An amount such as 0.3 was rounded as it was read. An equal quotient rounds alike, where a product would not. */
    return (100 * increase / old - allowance.amount) * old / 100;
}

/* Each stack or handler is held to the limit. The one that comes nearest to it, or is furthest past it, is shown. */
static bool judge_firmware(struct limit *limit, const struct request *r, struct allowance allowance, struct error *err)
{
    candidate_list candidates = list_candidates(r);
    const struct candidate *worst = candidates.items;

    if (!worst)
        return error_set(err, "neither profile has %s%s%s; `sim report` lists those of firmware",
                         r->figure == FIGURE_STACK ? "a stack" : "an interrupt", r->name ? " named " : "",
                         r->name ? r->name : "");
    ARRAY_FOR_EACH (candidate, &candidates)
        worst = excess(candidate->values, allowance) > excess(worst->values, allowance) ? candidate : worst;

    char *name = display_text(worst->name);
    memcpy(limit->values, worst->values, sizeof limit->values);
    limit->subject =
        alloc_printf(r->figure == FIGURE_STACK ? "peak bytes of the stack %s" : "worst cycles of %s", name);
    free(name);
    ARRAY_FREE(&candidates);
    return true;
}

static bool judge_costs(struct limit *limit, const struct request *r, struct error *err)
{
    const char *figure =
        r->figure == FIGURE_CALLS ? "calls" : r->comparison->profiles[NEW]->events.items[r->figure - FIGURE_EVENTS];
    bool *is_chosen = r->name ? find_functions(r, err) : NULL;

    if (r->name && !is_chosen)
        return false;

    bool is_measured =
        measure(r, OLD, is_chosen, &limit->values[OLD], err) && measure(r, NEW, is_chosen, &limit->values[NEW], err);
    char *subject = alloc_printf("%s of %s", figure, r->name ? r->name : "the whole run");
    limit->subject = display_text(subject);
    free(subject);
    free(is_chosen);
    return is_measured;
}

static bool parse_allowance(const char *text, struct allowance *allowance, struct error *err)
{
    char *rest;

    allowance->amount = strtold(text, &rest);
    bool has_number = rest != text && allowance->amount >= -1e18 && allowance->amount <= 1e18;
    rest += strspn(rest, " ");
    allowance->is_percent = *rest == '%';
    return (has_number && rest[allowance->is_percent] == '\0') ||
           error_set(err, "'%.100s' is not an amount; give the most increase, such as 5000 or 0.5%%", text);
}

static bool parse_and_judge(struct limit *limit, char *text, const struct comparison *comparison, struct error *err)
{
    char *equals = strrchr(text, '=');
    if (!equals)
        return error_set(err, "expected [FUNCTION:]FIGURE=AMOUNT, such as cycles=1%% or parse:instructions=5000");
    *equals = '\0';

    char *colon = strrchr(text, ':');
    struct request request = { .comparison = comparison };
    struct allowance allowance;
    if (colon) {
        *colon = '\0';
        request.name = trim(text);
    }
    if (!parse_figure(comparison, trim(colon ? colon + 1 : text), &request.figure, err) ||
        !parse_allowance(trim(equals + 1), &allowance, err))
        return false;

    bool is_of_firmware = request.figure == FIGURE_STACK || request.figure == FIGURE_INTERRUPT;
    if (!(is_of_firmware ? judge_firmware(limit, &request, allowance, err) : judge_costs(limit, &request, err)))
        return false;
    limit->is_exceeded = excess(limit->values, allowance) > 0;
    return true;
}

bool limit_judge(struct limit *limit, const char *text, const struct comparison *comparison, struct error *err)
{
    char *copy = alloc_string(text);
    struct error cause;

    *limit = (struct limit){ .text = display_text(text) };
    bool is_judged = parse_and_judge(limit, copy, comparison, &cause);
    free(copy);
    return is_judged || error_set(err, "--limit %.200s: %s", text, cause.message);
}

void limit_free(struct limit *limit)
{
    free(limit->text);
    free(limit->subject);
}
