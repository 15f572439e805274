#include "sim/selection.h"

#include <fnmatch.h>
#include <string.h>

#include "profile/aliases.h"
#include "profile/names.h"
#include "support/alloc.h"
#include "support/suggest.h"

enum verdict {
    VERDICT_UNKNOWN,
    VERDICT_OUT,
    VERDICT_IN,
};

static bool matches(const char *pattern, const char *symbol)
{
    char *shown = display_name(symbol);
    char *bare = display_short_name(symbol);
    bool found = strcmp(pattern, shown) == 0 || strcmp(pattern, bare) == 0 || fnmatch(pattern, symbol, 0) == 0 ||
                 fnmatch(pattern, shown, 0) == 0 || fnmatch(pattern, bare, 0) == 0;

    free(shown);
    free(bare);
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

bool selection_includes(void *context, uint32_t function)
{
    struct selection *selection = context;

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

static bool check_pattern(const struct selection *selection, const char *option, const char *pattern, struct error *err)
{
    struct suggestion suggestion = { .typed = pattern };
    ARRAY(char *) names = { 0 };
    bool found = false;

    ARRAY_FOR_EACH (generated, &selection->catalog->generated) {
        if ((*generated)->came_late && matches(pattern, (*generated)->function.name))
            return error_set(err,
                             "%s: '%s' matches generated code that the program named only after running it, too late "
                             "to select it; leave out %s, and pick the function in the report",
                             option, pattern, option);
    }
    for (uint32_t number = FUNCTION_UNKNOWN + 1; !found && number < catalog_function_count(selection->catalog);
         number++) {
        const char *symbol = catalog_function(selection->catalog, number)->name;
        found = matches(pattern, symbol) || has_alias(selection->catalog, number, pattern);
        suggestion_offer(&suggestion, *ARRAY_PUSH(&names) = display_short_name(symbol));
    }
    if (!found) {
        error_set(err, "%s: no function matches '%s'", option, pattern);
        if (suggestion.nearest)
            error_append(err, " (did you mean %s?)", suggestion.nearest);
        error_append(err, "; give a name as `sim report` shows it. A function that was always inlined has none");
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
    ARRAY_FREE(&selection->verdicts);
}
