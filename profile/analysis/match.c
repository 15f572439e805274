/* Lists every way to name each row, and tries a pattern on them all. */
#include "profile/analysis/match.h"

#include <fnmatch.h>
#include <string.h>

#include "profile/names/names.h"
#include "support/base/alloc.h"
#include "support/text/strings.h"
#include "support/text/suggest.h"

enum {
    MAX_SUGGESTIONS = 3,
};

/* One way to name one row. */
struct spelling {
    char *text;
    bool *flag;         /* The row's flag, to be set if the text matches. */
    bool is_suggested;  /* An error may offer the text as what was meant. */
    bool is_only_exact; /* No glob finds it. */
};

typedef ARRAY(struct spelling) spelling_list;

/* Takes over the text. */
static void add(spelling_list *spellings, char *text, bool *flag, bool is_suggested)
{
    *ARRAY_PUSH(spellings) = (struct spelling){ text, flag, .is_suggested = is_suggested };
}

static void free_spellings(spelling_list *spellings)
{
    ARRAY_FOR_EACH (spelling, spellings)
        free(spelling->text);
    ARRAY_FREE(spellings);
}

static bool mark_matches(const spelling_list *spellings, const char *pattern, bool is_glob)
{
    bool is_found = false;

    ARRAY_FOR_EACH (spelling, spellings) {
        if (is_glob && spelling->is_only_exact)
            continue;
        if ((is_glob ? fnmatch(pattern, spelling->text, 0) : strcmp(pattern, spelling->text)) == 0)
            is_found = *spelling->flag = true;
    }
    return is_found;
}

/* Gives the name that is nearest to what was typed, or null, and will not give it again. */
static const char *next_suggestion(spelling_list *spellings, const char *typed)
{
    struct suggestion suggestion = { .typed = typed };

    ARRAY_FOR_EACH (spelling, spellings) {
        if (spelling->is_suggested)
            suggestion_offer(&suggestion, spelling->text);
    }
    ARRAY_FOR_EACH (spelling, spellings) {
        if (suggestion.nearest && strcmp(spelling->text, suggestion.nearest) == 0)
            spelling->is_suggested = false;
    }
    return suggestion.nearest;
}

/* Flags what the pattern names, and releases the spellings. `listing` is the option of `sim report` that lists them. */
static bool choose(spelling_list *spellings, const char *pattern, const char *kind, const char *listing,
                   struct error *err)
{
    bool is_found = mark_matches(spellings, pattern, false) || mark_matches(spellings, pattern, true);

    if (!is_found) {
        unsigned count = 0;
        error_set(err, "no %s that ran is named '%.200s'", kind, pattern);
        for (const char *near; count < MAX_SUGGESTIONS && (near = next_suggestion(spellings, pattern)); count++)
            error_append(err, "%s%s", count == 0 ? " (did you mean " : " or ", near);
        error_append(err, "%s; `sim report %s` lists them", count > 0 ? "?)" : "", listing);
    }
    free_spellings(spellings);
    return is_found;
}

static void add_symbol(spelling_list *spellings, const char *symbol, bool *flag)
{
    add(spellings, display_short_name(symbol), flag, true);
    add(spellings, display_name(symbol), flag, false);
    add(spellings, alloc_string(symbol), flag, false);
}

/*
 * The first `shared_count` aliases are other functions that share this code, and are matched like any function. The
 * rest are other symbols for the same function, and match only when typed in full.
 */
static void add_aliases(spelling_list *spellings, struct aliases aliases, bool *flag)
{
    for (uint32_t i = 0; i < aliases.shared_count; i++)
        add_symbol(spellings, aliases.symbols[i], flag);
    for (uint32_t i = aliases.shared_count; i < aliases.count; i++)
        *ARRAY_PUSH(spellings) = (struct spelling){ alloc_string(aliases.symbols[i]), flag, .is_only_exact = true };
}

static void add_functions(spelling_list *spellings, const struct graph *graph, bool *functions)
{
    for (size_t row = 0; row < graph->profile->functions.count; row++) {
        if (!graph->functions[row].has_run)
            continue;
        add_symbol(spellings, graph->profile->functions.items[row].symbol, &functions[row]);
        add_aliases(spellings, graph->profile->functions.items[row].aliases, &functions[row]);
        add(spellings, alloc_string(graph->functions[row].label), &functions[row], false);
    }
}

bool match_functions_or_inlined(const struct graph *graph, const char *pattern, bool *functions, bool *symbols,
                                struct error *err)
{
    const struct lines *lines = &graph->profile->lines;
    spelling_list spellings = { 0 };

    add_functions(&spellings, graph, functions);
    for (size_t row = 0; row < lines->symbols.count; row++)
        add_symbol(&spellings, lines->symbols.items[row], &symbols[row]);
    return choose(&spellings, pattern, "function", "--by inline", err);
}

static bool names_inlined_function(const struct lines *lines, const char *name)
{
    spelling_list spellings = { 0 };
    bool is_found = false;

    for (size_t row = 0; row < lines->symbols.count; row++)
        add_symbol(&spellings, lines->symbols.items[row], &is_found);
    mark_matches(&spellings, name, false);
    free_spellings(&spellings);
    return is_found;
}

bool match_functions(const struct graph *graph, const char *pattern, bool *functions, struct error *err)
{
    spelling_list spellings = { 0 };

    add_functions(&spellings, graph, functions);
    if (choose(&spellings, pattern, "function", "--flat", err))
        return true;
    if (names_inlined_function(&graph->profile->lines, pattern))
        error_set(err, "%.200s ran only inlined in other functions, so it has no calls; `sim annotate` shows its costs",
                  pattern);
    return false;
}

bool match_objects(const struct profile *profile, const char *pattern, bool *objects, struct error *err)
{
    /* An object's name has no directory, so a path is matched by its last part. */
    const char *slash = strrchr(pattern, '/');
    spelling_list spellings = { 0 };

    for (size_t row = 0; row < profile->objects.count; row++)
        add(&spellings, alloc_string(profile->objects.items[row].name), &objects[row], true);
    return choose(&spellings, slash ? slash + 1 : pattern, "object", "--by object", err);
}

bool match_files(const struct profile *profile, const char *pattern, bool *files, struct error *err)
{
    spelling_list spellings = { 0 };

    if (profile->lines.files.count == 0)
        return error_set(err, "the profile has no source files; build the program with -g, and run it again");
    for (size_t row = 0; row < profile->lines.files.count; row++) {
        const struct source_file *file = &profile->lines.files.items[row];
        char *path = source_file_path(file);
        /* A file goes by its path and by each tail of that. Only the last part is offered as a suggestion. */
        add(&spellings, path, &files[row], !strchr(path, '/'));
        for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
            add(&spellings, alloc_string(slash + 1), &files[row], !strchr(slash + 1, '/'));
    }
    while (starts_with(pattern, "./"))
        pattern += strlen("./");
    return choose(&spellings, pattern, "source file", "--by file", err);
}

bool match_event(const struct profile *profile, const char *name, size_t *event, struct error *err)
{
    char *wanted = alloc_string(name);

    replace_every(wanted, '-', '_');
    *event = 0;
    while (*event < profile->events.count && strcasecmp(profile->events.items[*event], wanted) != 0)
        ++*event;
    free(wanted);
    if (*event < profile->events.count)
        return true;

    error_set(err, "the profile does not count '%.100s'; choose one of", name);
    ARRAY_FOR_EACH (known, &profile->events)
        error_append(err, "%s %s", known == profile->events.items ? "" : ",", *known);
    return false;
}
