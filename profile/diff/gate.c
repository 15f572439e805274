/* Parses a limit, measures its figure in both profiles, and refuses it wherever the verdict could be wrong. */
#include "profile/diff/gate.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "profile/analysis/match.h"
#include "profile/analysis/merge.h"
#include "profile/diff/function_cost.h"
#include "profile/diff/pace.h"
#include "profile/names/names.h"
#include "support/base/alloc.h"
#include "support/text/parse.h"
#include "support/text/strings.h"

#define ONLY_OPTION "--only "
#define HOST_PROGRAM_INPUT "a host program (" /* The start of the outside input that names one. */

/* What a limit bounds. parse_figure lists the names in this order. */
enum figure {
    FIGURE_CALLS,
    FIGURE_STACK,
    FIGURE_INTERRUPT,
    FIGURE_EVENTS, /* The figure of the profile's first event. Those of its other events follow. */
};

/* What one limit asks to have measured. */
struct request {
    const struct comparison *comparison;
    const char *name; /* A pattern for functions, stacks or interrupts; or null for the whole run. */
    unsigned figure;  /* enum figure */
    bool is_forced;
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
    for (enum side side = 0; !is_known && side < SIDE_COUNT; side++) {
        struct error ignored;
        size_t event;
        if (match_event(c->profiles[side], text, &event, &ignored))
            error_set(err, "the %s profile does not count %s; make both with the same sim and --timing",
                      side_name(other_side(side)), text);
    }
    ARRAY_FREE(&names);
    return is_known;
}

static const char *event_of(const struct request *r)
{
    return r->comparison->profiles[NEW]->events.items[r->figure - FIGURE_EVENTS];
}

/* Whether the figure depends on the core's model. The others count what the program did, whatever core it did it on. */
static bool is_modelled(const struct request *r)
{
    static const char *const counted[] = { "instructions", "syscalls", "context_switches" };

    if (r->figure < FIGURE_EVENTS)
        return r->figure == FIGURE_INTERRUPT;
    for (size_t i = 0; i < COUNT(counted); i++) {
        if (strcmp(event_of(r), counted[i]) == 0)
            return false;
    }
    return true;
}

/* Whether an option limits what is counted. "-atstart" stands for --instr-atstart and --collect-atstart. */
static bool chooses_part_of_run(const char *option)
{
    return starts_with(option, ONLY_OPTION) || starts_with(option, "--stop-at ") || strstr(option, "-atstart ") ||
           starts_with(option, "--expect ") || starts_with(option, "--run-for ") || starts_with(option, "--skip ") ||
           starts_with(option, "--start-") || starts_with(option, "--stop-after ");
}

/*
 * A program of the host's that only the new run started, or null. It ran natively and uncounted, so work that has moved
 * to it would pass for a gain.
 */
static const char *find_new_host_program(const struct comparison *c)
{
    ARRAY_FOR_EACH (input, &c->profiles[NEW]->outside_inputs) {
        if (starts_with(*input, HOST_PROGRAM_INPUT) && !text_list_has(&c->profiles[OLD]->outside_inputs, *input))
            return *input;
    }
    return NULL;
}

/* Whether the figure means the same in both profiles. */
static bool check_comparable(const struct request *r, struct error *err)
{
    const struct profile *const *profiles = r->comparison->profiles;
    const char *host_program = find_new_host_program(r->comparison);
    struct error cause;

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (profiles[side]->pcs.count == 0)
            return error_set(err, "the %s run counted nothing; check its options, and profile it again",
                             side_name(side));
        ARRAY_FOR_EACH (option, &profiles[side]->options) {
            if (!r->is_forced && chooses_part_of_run(*option) &&
                !text_list_has(&profiles[other_side(side)]->options, *option))
                return error_set(err, "only the %s run had `%s`; profile both alike, or add --force", side_name(side),
                                 *option);
        }
    }
    if (!r->is_forced && host_program)
        return error_set(err,
                         "only the new run started %.200s, whose work is not counted; put it in the sysroot, or "
                         "add --force",
                         host_program);
    if (!r->is_forced && is_modelled(r) && !profiles_can_merge(profiles[OLD], profiles[NEW], &cause))
        return error_set(err, "the profiles %s; profile both alike, limit instructions, or add --force", cause.message);
    return true;
}

/* One stack or one handler, in both profiles. */
struct candidate {
    const char *name;
    uint64_t values[SIDE_COUNT];
    bool is_in[SIDE_COUNT];
};

typedef ARRAY(struct candidate) candidate_list;

/* Records a figure under a name. If one profile has the name several times, the largest figure counts. */
static void offer(candidate_list *candidates, const char *name, enum side side, uint64_t value)
{
    ARRAY_FOR_EACH (known, candidates) {
        if (strcmp(known->name, name) == 0) {
            known->values[side] = MAX(known->values[side], value);
            known->is_in[side] = true;
            return;
        }
    }
    struct candidate *added = ARRAY_PUSH(candidates);
    added->name = name;
    added->values[side] = value;
    added->is_in[side] = true;
}

static bool has_stack(const struct profile *profile, const char *name, size_t length)
{
    ARRAY_FOR_EACH (stack, &profile->stacks) {
        if (strlen(stack->name) == length && strncmp(stack->name, name, length) == 0)
            return true;
    }
    return false;
}

/* The length of a name without the number that tells namesakes apart. */
static size_t stem_length(const char *name)
{
    const char *space = strrchr(name, ' ');
    bool has_number = space && space[1] && space[1 + strspn(space + 1, "0123456789")] == '\0';

    return has_number ? (size_t)(space - name) : strlen(name);
}

/* For a task that is created again and again in the same memory, the stack of its first life. Otherwise its own. */
static const struct profile_stack *first_life(const struct profile *profile, const struct profile_stack *stack)
{
    size_t length = stem_length(stack->name);

    for (const struct profile_stack *first = profile->stacks.items; first < stack; first++) {
        if (first->top - first->peak_bytes < stack->top && stack->top - stack->peak_bytes < first->top &&
            stem_length(first->name) == length && strncmp(first->name, stack->name, length) == 0)
            return has_stack(profile, stack->name, length) ? first : stack;
    }
    return stack;
}

static bool is_requested(const struct request *r, const char *name)
{
    return !r->name || strcmp(r->name, name) == 0 || fnmatch(r->name, name, 0) == 0;
}

/* A task's later lives count for its first too, and the two runs need not have equally many. */
static void offer_stack(candidate_list *candidates, const struct request *r, enum side side,
                        const struct profile_stack *stack)
{
    const struct profile_stack *first = first_life(r->comparison->profiles[side], stack);

    if (is_requested(r, first->name))
        offer(candidates, first->name, side, stack->peak_bytes);
    if (is_requested(r, stack->name) &&
        has_stack(r->comparison->profiles[other_side(side)], stack->name, strlen(stack->name)))
        offer(candidates, stack->name, side, stack->peak_bytes);
}

static candidate_list list_candidates(const struct request *r)
{
    const struct comparison *c = r->comparison;
    candidate_list candidates = { 0 };

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        ARRAY_FOR_EACH (stack, &c->profiles[side]->stacks) {
            if (r->figure == FIGURE_STACK)
                offer_stack(&candidates, r, side, stack);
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

/* The greatest increase that a limit allows. */
struct allowance {
    long double amount;
    bool is_percent;
};

/* How far the increase goes past what is allowed. The limit is exceeded if this is positive. */
static long double excess(const uint64_t values[SIDE_COUNT], struct allowance allowance)
{
    long double old = values[OLD], increase = values[NEW] - old;

    if (!allowance.is_percent)
        return increase - allowance.amount;
    /* Any percentage of nothing allows no increase. */
    if (old == 0)
        return increase;
    /*
     * The increase is turned into a percentage, not the amount into a count. An amount such as 0.3 was rounded as it
     * was read, and an increase of exactly 0.3% rounds to that same value, so it passes.
     */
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

    const struct candidate *vanished = NULL;
    bool has_survivor = false;
    ARRAY_FOR_EACH (candidate, &candidates) {
        worst = excess(candidate->values, allowance) > excess(worst->values, allowance) ? candidate : worst;
        vanished = candidate->is_in[NEW] ? vanished : candidate;
        has_survivor |= candidate->is_in[NEW];
    }
    /*
     * A stack or handler that is only in the old profile may have been renamed, so the limit is refused. If another one
     * survives, the limit is still judged under --force, and also when it is exceeded anyway.
     */
    if (vanished && !(r->is_forced && has_survivor) && (!has_survivor || excess(worst->values, allowance) <= 0)) {
        error_set(err, "%.200s is only in the old profile; if that is meant, change the limit", vanished->name);
        ARRAY_FREE(&candidates);
        return false;
    }

    char *name = display_text(worst->name);
    memcpy(limit->values, worst->values, sizeof limit->values);
    limit->subject =
        alloc_printf(r->figure == FIGURE_STACK ? "peak bytes of the stack %s" : "worst cycles of %s", name);
    free(name);
    ARRAY_FREE(&candidates);
    return true;
}

static bool has_room_for(uint64_t more, const uint64_t values[SIDE_COUNT], struct allowance allowance)
{
    return excess((uint64_t[]){ values[OLD], values[NEW] + more }, allowance) <= 0;
}

/*
 * Fails if hidden growth could break a limit that seems to hold. One that is exceeded already needs no more evidence.
 */
static bool check_hidden_growth(const struct hidden_growth *hidden, const uint64_t values[SIDE_COUNT],
                                struct allowance allowance, struct error *err)
{
    if (excess(values, allowance) > 0 || has_room_for(hidden->inlined + hidden->in_threads, values, allowance))
        return true;
    if (hidden->inlined > hidden->in_threads)
        return error_set(err,
                         "it may be inlined in %.200s, which has changed and grown, and the new profile has no debug "
                         "information to tell; build with -g, or add --force",
                         hidden->container);
    return error_set(err, "the code waits for other threads or programs, which may do its work and have grown past the "
                          "limit; limit the whole run, with their functions in any --only, or add --force");
}

/* Under --only, the whole run is just the chosen functions. Fails if one may have been inlined or renamed unseen. */
static bool check_selection(const struct comparison *c, struct error *err)
{
    struct error cause;

    ARRAY_FOR_EACH (option, &c->profiles[NEW]->options) {
        if (starts_with(*option, ONLY_OPTION) && !function_cost_check_only(c, *option + strlen(ONLY_OPTION), &cause))
            return error_set(err, "under `%.200s`, %s", *option, cause.message);
    }
    return true;
}

static bool measure_whole_run(const struct request *r, struct allowance allowance, uint64_t values[SIDE_COUNT],
                              struct error *err)
{
    const struct comparison *c = r->comparison;
    /* A call takes an instruction at least, so hidden instructions bound the number of hidden calls. */
    size_t event = r->figure == FIGURE_CALLS ? EVENT_INSTRUCTIONS : r->figure - FIGURE_EVENTS;
    struct hidden_growth hidden = { .in_threads = hidden_growth_while_waiting(c, event) };

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (r->figure != FIGURE_CALLS)
            values[side] = cost_row(&c->total[side], 0)[event];
        for (size_t row = 0; r->figure == FIGURE_CALLS && row < c->functions.count; row++)
            values[side] += c->functions.items[row].calls[side];
    }
    return r->is_forced || excess(values, allowance) > 0 ||
           (check_selection(c, err) && check_hidden_growth(&hidden, values, allowance, err));
}

/*
 * Measures the functions that a limit names. Each cost is known only between bounds. The limit passes if the worst case
 * does, fails if even the best case does, and is otherwise refused.
 */
static bool measure_functions(const struct request *r, struct allowance allowance, uint64_t values[SIDE_COUNT],
                              const char **caveat, struct error *err)
{
    size_t event = r->figure == FIGURE_CALLS ? CALLS_AS_EVENT : r->figure - FIGURE_EVENTS;
    struct function_cost cost;
    const struct cost_bounds *costs = cost.sides;

    if (!function_cost_measure(r->comparison, r->name, event, r->is_forced, &cost, err))
        return false;

    const uint64_t worst[] = { costs[OLD].least, costs[NEW].most }, best[] = { costs[OLD].most, costs[NEW].least };
    bool passes = excess(worst, allowance) <= 0;
    memcpy(values, passes ? worst : best, sizeof worst);
    if (memcmp(worst, best, sizeof worst) != 0)
        *caveat = passes ? ", at worst" : ", at best";
    /* Code that is shared has the cost of several functions, which would dilute a percentage of one's growth. */
    if (passes && cost.includes_others && allowance.is_percent && worst[NEW] > worst[OLD] && !r->is_forced)
        return error_set(err, "it shares its code with an identical function, and they have grown together by a share "
                              "that may be all its own; link without --icf, give an amount, or add --force");
    if (passes)
        return check_hidden_growth(&cost.hidden, values, allowance, err);
    return excess(best, allowance) > 0 ||
           error_set(err, "the cost is too inexact to judge, because the function is inlined in recursive or folded "
                          "calls; mark it noinline, limit its caller, or profile with a larger --max-stacks");
}

/* Fails if a limit holds only because the new run has done less in its set time. */
static bool check_pace(const struct request *r, const uint64_t values[SIDE_COUNT], struct allowance allowance,
                       struct error *err)
{
    double pace = pace_of_new_run(r->comparison);
    uint64_t for_the_rest = (uint64_t)MIN((double)values[NEW] * (1 / pace - 1), (double)INT64_MAX);

    if (r->is_forced || excess(values, allowance) > 0 || has_room_for(for_the_rest, values, allowance))
        return true;
    return error_set(
        err,
        "the new run made %.1f%% fewer calls in its set time, so the same work would exceed the limit; count "
        "a fixed amount of work in place of --stop-after, or add --force",
        100 * (1 - pace));
}

static bool judge_costs(struct limit *limit, const struct request *r, struct allowance allowance, struct error *err)
{
    const char *caveat = "";

    if (!(r->name ? measure_functions(r, allowance, limit->values, &caveat, err)
                  : measure_whole_run(r, allowance, limit->values, err)) ||
        !check_pace(r, limit->values, allowance, err))
        return false;

    char *subject = alloc_printf("%s of %s%s", r->figure == FIGURE_CALLS ? "calls" : event_of(r),
                                 r->name ? r->name : "the whole run", caveat);
    limit->subject = display_text(subject);
    free(subject);
    return true;
}

static bool parse_allowance(const char *text, struct allowance *allowance, struct error *err)
{
    char *rest;

    allowance->amount = strtold(text, &rest);
    /* The bounds keep the amount within 64 bits, and reject "inf" and "nan". */
    bool has_number = rest != text && allowance->amount >= -1e18 && allowance->amount <= 1e18;
    rest += strspn(rest, " ");
    allowance->is_percent = *rest == '%';
    return (has_number && rest[allowance->is_percent] == '\0') ||
           error_set(err, "'%.100s' is not an amount; give the most increase, such as 5000 or 0.5%%", text);
}

static bool parse_and_judge(struct limit *limit, char *text, struct request request, struct error *err)
{
    char *equals = strrchr(text, '=');
    if (!equals)
        return error_set(err, "expected [FUNCTION:]FIGURE=AMOUNT, such as cycles=1%% or parse:instructions=5000");
    *equals = '\0';

    char *colon = strrchr(text, ':');
    struct allowance allowance;
    if (colon) {
        *colon = '\0';
        request.name = trim(text);
    }
    if (!parse_figure(request.comparison, trim(colon ? colon + 1 : text), &request.figure, err) ||
        !parse_allowance(trim(equals + 1), &allowance, err) || !check_comparable(&request, err))
        return false;

    bool is_of_firmware = request.figure == FIGURE_STACK || request.figure == FIGURE_INTERRUPT;
    if (!(is_of_firmware ? judge_firmware(limit, &request, allowance, err)
                         : judge_costs(limit, &request, allowance, err)))
        return false;
    limit->is_exceeded = excess(limit->values, allowance) > 0;
    return true;
}

bool limit_judge(struct limit *limit, const char *text, const struct comparison *comparison, bool is_forced,
                 struct error *err)
{
    char *copy = alloc_string(text);
    struct error cause;

    *limit = (struct limit){ .text = display_text(text) };
    bool is_judged =
        parse_and_judge(limit, copy, (struct request){ .comparison = comparison, .is_forced = is_forced }, &cause);
    free(copy);
    return is_judged || error_set(err, "--limit %.200s: %s", text, cause.message);
}

void limit_free(struct limit *limit)
{
    free(limit->text);
    free(limit->subject);
}
