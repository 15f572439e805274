/* Groups the names of functions that share code in either profile. */
#include "profile/diff/shared_names.h"

#include "profile/names/names.h"
#include "support/base/alloc.h"

static int compare_names(const void *left, const void *right)
{
    const struct shared_name *a = left, *b = right;
    return strcmp(a->name, b->name);
}

static void gather(shared_names *names, const struct profile *profile)
{
    ARRAY_FOR_EACH (function, &profile->functions) {
        if (function->aliases.shared_count > 0)
            ARRAY_PUSH(names)->name = display_original_name(function->symbol);
        for (uint32_t i = 0; i < function->aliases.shared_count; i++)
            ARRAY_PUSH(names)->name = display_original_name(function->aliases.symbols[i]);
    }
}

/* The root of a symbol's group, or null if the function shares no code. */
static struct shared_name *leader_of(const shared_names *names, const char *symbol)
{
    if (names->count == 0)
        return NULL;

    struct shared_name key = { .name = display_original_name(symbol) };
    struct shared_name *found = bsearch(&key, names->items, names->count, sizeof key, compare_names);
    while (found && found != &names->items[found->leader])
        found = &names->items[found->leader];
    free(key.name);
    return found;
}

static void join(shared_names *names, const struct profile *profile)
{
    ARRAY_FOR_EACH (function, &profile->functions) {
        for (uint32_t i = 0; i < function->aliases.shared_count; i++) {
            struct shared_name *a = leader_of(names, function->symbol);
            struct shared_name *b = leader_of(names, function->aliases.symbols[i]);
            if (a && b)
                a->leader = b->leader = MIN(a->leader, b->leader);
        }
    }
}

shared_names shared_names_find(const struct profile *old, const struct profile *new)
{
    shared_names all = { 0 }, names = { 0 };

    gather(&all, old);
    gather(&all, new);
    ARRAY_SORT(&all, compare_names);
    ARRAY_FOR_EACH (name, &all) {
        name->leader = names.count;
        if (names.count > 0 && compare_names(name, &names.items[names.count - 1]) == 0)
            free(name->name);
        else
            *ARRAY_PUSH(&names) = *name;
    }
    ARRAY_FREE(&all);
    join(&names, old);
    join(&names, new);
    return names;
}

void shared_names_free(shared_names *names)
{
    ARRAY_FOR_EACH (name, names)
        free(name->name);
    ARRAY_FREE(names);
}

char *shared_names_leader(const shared_names *names, const char *symbol)
{
    const struct shared_name *leader = leader_of(names, symbol);
    return leader ? alloc_string(leader->name) : display_original_name(symbol);
}

static void add_once(text_list *list, const char *symbol)
{
    if (!text_list_has(list, symbol))
        *ARRAY_PUSH(list) = symbol;
}

static void add_unless_named(text_list *list, const char *symbol, const char *name)
{
    char *own = display_original_name(symbol);

    if (strcmp(own, name) != 0)
        add_once(list, symbol);
    free(own);
}

/* Builds the list again, because the names that share the code must come before the second spellings. */
void shared_names_add_member(struct aliases *aliases, const char *name, const struct profile_function *member)
{
    const struct aliases earlier = *aliases, *more = &member->aliases;
    text_list symbols = { 0 };

    for (uint32_t i = 0; i < earlier.shared_count; i++)
        *ARRAY_PUSH(&symbols) = earlier.symbols[i];
    if (!member->is_unnamed)
        add_unless_named(&symbols, member->symbol, name);
    for (uint32_t i = 0; i < more->shared_count; i++)
        add_unless_named(&symbols, more->symbols[i], name);

    uint32_t shared_count = symbols.count;
    for (uint32_t i = earlier.shared_count; i < earlier.count; i++)
        add_once(&symbols, earlier.symbols[i]);
    for (uint32_t i = more->shared_count; i < more->count; i++)
        add_once(&symbols, more->symbols[i]);
    *aliases = aliases_copy((struct aliases){ symbols.items, symbols.count, shared_count });
    free(earlier.symbols);
    ARRAY_FREE(&symbols);
}
