/* Matches an option's patterns against the names and aliases of functions, and remembers each function's result. */
#include "sim/machine/watch/selection.h"

#include <fnmatch.h>
#include <string.h>

#include "profile/names/aliases.h"
#include "profile/names/copies.h"
#include "profile/names/names.h"
#include "support/base/alloc.h"
#include "support/text/suggest.h"

enum verdict {
    VERDICT_UNKNOWN = 0, /* A new item of `verdicts` is zeroed, and so starts as this. */
    VERDICT_OUT,
    VERDICT_IN,
};

/*
 * A pattern may match the symbol, its demangled name, or the short name of the function that the compiler cloned it
 * from. Names are also compared literally, since one such as `operator[]` is not a glob for itself.
 */
static bool matches(const char *pattern, const char *symbol)
{
    char *shown = display_name(symbol);
    char *original = symbol_before_copying(symbol), *bare = display_short_name(original);
    bool found = strcmp(pattern, shown) == 0 || strcmp(pattern, bare) == 0 || fnmatch(pattern, symbol, 0) == 0 ||
                 fnmatch(pattern, shown, 0) == 0 || fnmatch(pattern, bare, 0) == 0;

    free(shown);
    free(bare);
    free(original);
    return found;
}

static bool has_alias(const struct catalog *catalog, uint32_t function, const char *pattern)
{
    const struct object *object = catalog_object_of(catalog, function);
    if (!object)
        return false;

    struct aliases aliases = aliases_find(object->image, catalog_function(catalog, function));
    bool found = aliases_match(aliases, pattern, true);
    free(aliases.symbols);
    return found;
}

bool selection_includes(struct selection *selection, uint32_t function)
{
    while (selection->verdicts.count <= function)
        (void)ARRAY_PUSH(&selection->verdicts);

    uint8_t *verdict = &selection->verdicts.items[function];
    if (*verdict == VERDICT_UNKNOWN) {
        const struct image_function *known = catalog_function(selection->catalog, function);
        *verdict = VERDICT_OUT;
        for (size_t i = 0; known && i < selection->pattern_count; i++) {
            if (matches(selection->patterns[i], known->name) ||
                has_alias(selection->catalog, function, selection->patterns[i]))
                *verdict = VERDICT_IN;
        }
    }
    return *verdict == VERDICT_IN;
}

bool selection_matches_inlined(const char *symbol, const char *pattern)
{
    return matches(pattern, symbol) || inlined_symbol_stands_for(symbol, pattern);
}

bool *selection_mark_inlined(struct selection *selection, const struct object *object, const struct lines *lines)
{
    bool *is_selected = alloc_zeroed(lines->symbols.count, sizeof *is_selected);

    /* Flags the inlined copies of each function that is selected, which a pattern may have named by an alias. */
    for (uint32_t i = 0; i < object->image->functions.count; i++) {
        if (!selection_includes(selection, object->first_function + i))
            continue;

        char *name = display_short_name(object->image->functions.items[i].name);
        for (size_t row = 0; row < lines->symbols.count; row++)
            is_selected[row] |= inlined_symbol_stands_for(lines->symbols.items[row], name);
        free(name);
    }
    for (size_t row = 0; row < lines->symbols.count; row++) {
        for (size_t i = 0; i < selection->pattern_count; i++)
            is_selected[row] |= selection_matches_inlined(lines->symbols.items[row], selection->patterns[i]);
        if (is_selected[row])
            *ARRAY_PUSH(&selection->inlined) = alloc_string(lines->symbols.items[row]);
    }
    return is_selected;
}

/* Fails if the pattern matches no function, and then suggests the nearest name. */
static bool check_pattern(const struct selection *selection, const char *option, const char *pattern, struct error *err)
{
    struct suggestion suggestion = { .typed = pattern };
    ARRAY(char *) names = { 0 };
    bool found = false;

    ARRAY_FOR_EACH (generated, &selection->catalog->generated) {
        if ((*generated)->has_late_name && matches(pattern, (*generated)->function.name))
            return error_set(err,
                             "%s: '%s' matches generated code that the program named only after running it, too late "
                             "to select it; leave out %s, and pick the function in the report",
                             option, pattern, option);
    }
    ARRAY_FOR_EACH (symbol, &selection->inlined)
        found = found || selection_matches_inlined(*symbol, pattern);
    for (uint32_t number = FUNCTION_UNKNOWN + 1; !found && number < catalog_function_count(selection->catalog);
         number++) {
        const char *symbol = catalog_function(selection->catalog, number)->name;
        found = matches(pattern, symbol) || has_alias(selection->catalog, number, pattern);

        char *name = display_short_name(symbol);
        *ARRAY_PUSH(&names) = name; /* The suggestion may point to it until the error is written. */
        suggestion_offer(&suggestion, name);
    }
    if (!found) {
        error_set(err, "%s: no function matches '%s'", option, pattern);
        if (suggestion.nearest)
            error_append(err, " (did you mean %s?)", suggestion.nearest);
        error_append(err, "; give a name as `sim report` shows it. One that is always inlined needs -g");
    }
    ARRAY_FOR_EACH (name, &names)
        free(*name);
    ARRAY_FREE(&names);
    return found;
}

bool selection_check(const struct selection *selection, const char *option, struct error *err)
{
    for (size_t i = 0; i < selection->pattern_count; i++) {
        if (!check_pattern(selection, option, selection->patterns[i], err))
            return false;
    }
    return true;
}

void selection_free(struct selection *selection)
{
    ARRAY_FOR_EACH (symbol, &selection->inlined)
        free(*symbol);
    ARRAY_FREE(&selection->inlined);
    ARRAY_FREE(&selection->verdicts);
}
