/* Matches a limit's pattern with the functions and the inlined symbols of both profiles. */
#include "profile/diff/target.h"

#include <fnmatch.h>

#include "profile/analysis/inlined.h"
#include "profile/names/copies.h"
#include "profile/names/names.h"
#include "support/base/alloc.h"
#include "support/text/suggest.h"

static bool pattern_matches(const struct target *target, const char *spelling)
{
    return (target->is_glob ? fnmatch(target->pattern, spelling, 0) : strcmp(target->plain_pattern, spelling)) == 0;
}

static uint32_t add_name(struct target *target, const char *name)
{
    ARRAY_FOR_EACH (known, &target->names) {
        if (strcmp(known->name, name) == 0)
            return known - target->names.items;
    }
    ARRAY_PUSH(&target->names)->name = alloc_string(name);
    return target->names.count - 1;
}

/*
 * Gives the symbol's index in `names`, to which it is added if it matches; or PROFILE_NONE. `is_named_otherwise` says
 * that the pattern has matched already, by the function's name in the comparison, its label or an alias.
 */
static uint32_t match_symbol(struct target *target, const char *symbol, bool is_named_otherwise)
{
    char *original = symbol_before_copying(symbol);
    char *name = display_name(original), *short_name = display_short_name(original);
    bool is_match = is_named_otherwise || pattern_matches(target, name) || pattern_matches(target, short_name);
    uint32_t row = is_match ? add_name(target, short_name) : PROFILE_NONE;

    free(short_name);
    free(name);
    free(original);
    return row;
}

/* Gives the index in `names` of an inlined symbol. The first `count` names are those of functions that were called. */
static uint32_t match_inlined(struct target *target, const char *symbol, size_t count)
{
    for (uint32_t row = 0; row < count; row++) {
        if (inlined_symbol_stands_for(symbol, target->names.items[row].name))
            return row;
    }
    return match_symbol(target, symbol, false);
}

/* Fills in `names`, `functions` and `symbols`, taking the pattern as a name or as a glob. False if nothing matches. */
static bool find_names(struct target *target, bool is_glob)
{
    const struct comparison *c = target->comparison;

    target->is_glob = is_glob;
    for (size_t row = 0; row < c->functions.count; row++) {
        const struct compared_function *function = &c->functions.items[row];
        bool is_match = pattern_matches(target, function->name) || pattern_matches(target, function->label) ||
                        aliases_match(function->aliases, target->pattern, is_glob);
        target->functions[row] = match_symbol(target, function->symbol, is_match);
        for (enum side side = 0; target->functions[row] != PROFILE_NONE && side < SIDE_COUNT; side++)
            target->names.items[target->functions[row]].has_run[side] |= function->has_run[side];
    }

    size_t called_count = target->names.count;
    /* Only code that ran has its inlined symbols in a profile, so each of those counts as having run. */
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct lines *lines = &c->profiles[side]->lines;
        for (size_t row = 0; row < lines->symbols.count; row++) {
            target->symbols[side][row] = match_inlined(target, lines->symbols.items[row], called_count);
            if (target->symbols[side][row] != PROFILE_NONE)
                target->names.items[target->symbols[side][row]].has_run[side] = true;
        }
    }
    return target->names.count > 0;
}

bool target_refuse_unknown(const struct target *target, struct error *err)
{
    struct suggestion suggestion = { .typed = target->pattern };

    ARRAY_FOR_EACH (function, &target->comparison->functions)
        suggestion_offer(&suggestion, function->name);
    error_set(err, "no function named '%.200s' ran in either profile", target->pattern);
    if (suggestion.nearest)
        error_append(err, " (did you mean %s?)", suggestion.nearest);
    return error_append(err, "; one that is always inlined has a name only if it is built with -g");
}

bool target_init(struct target *target, const struct comparison *comparison, const char *pattern)
{
    *target = (struct target){
        .comparison = comparison,
        .pattern = pattern,
        .plain_pattern = display_original_name(pattern),
        .functions = alloc_zeroed(comparison->functions.count, sizeof *target->functions),
    };
    for (enum side side = 0; side < SIDE_COUNT; side++)
        target->symbols[side] = alloc_zeroed(comparison->profiles[side]->lines.symbols.count, sizeof(uint32_t));
    return find_names(target, false) || find_names(target, true);
}

void target_free(struct target *target)
{
    ARRAY_FOR_EACH (function, &target->names)
        free(function->name);
    ARRAY_FREE(&target->names);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        free(target->symbols[side]);
    free(target->functions);
    free(target->plain_pattern);
}

static bool is_chosen(const struct target *target, uint32_t name, bool only_survivors)
{
    return name != PROFILE_NONE && (!only_survivors || target->names.items[name].has_run[NEW]);
}

struct target_code target_code_find(const struct target *target, enum side side, bool only_survivors)
{
    const struct profile *profile = target->comparison->profiles[side];
    bool *symbols = alloc_zeroed(profile->lines.symbols.count, sizeof *symbols);
    struct target_code code = { .functions = alloc_zeroed(profile->functions.count, sizeof *code.functions) };

    for (size_t row = 0; row < profile->functions.count; row++)
        code.functions[row] = is_chosen(target, target->functions[target->comparison->rows[side][row]], only_survivors);
    for (size_t row = 0; row < profile->lines.symbols.count; row++)
        symbols[row] = is_chosen(target, target->symbols[side][row], only_survivors);
    code.places = lines_find_inlined(&profile->lines, symbols);
    ARRAY_FOR_EACH (pc, &profile->pcs)
        code.is_inlined |= profile_pc_is_at(pc, code.places) && !code.functions[pc->function];
    free(symbols);
    return code;
}

void target_code_free(struct target_code *code)
{
    free(code->functions);
    free(code->places);
}

static bool is_named(const struct target *target, const char *symbol)
{
    char *name = display_original_name(symbol), *short_name = display_short_name(symbol);
    bool is_match = pattern_matches(target, name) || pattern_matches(target, short_name);

    free(short_name);
    free(name);
    return is_match;
}

bool target_shares_code(const struct target *target)
{
    for (size_t row = 0; row < target->comparison->functions.count; row++) {
        const struct compared_function *function = &target->comparison->functions.items[row];
        for (size_t i = 0; target->functions[row] != PROFILE_NONE && i < function->aliases.shared_count; i++) {
            if (!is_named(target, function->aliases.symbols[i]) || !is_named(target, function->symbol))
                return true;
        }
    }
    return false;
}
