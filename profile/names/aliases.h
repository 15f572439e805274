/*
 * A function's other names. A linker or a compiler may give identical functions one copy of their code, which is then
 * *shared*: its costs are those of them all, so reports show each name. Most other names are only a library's second
 * spelling of one function, as __libc_malloc is of malloc. Those are not shown, and are found only when typed in full.
 */
#pragma once

#include "loader/catalog/catalog.h"

struct aliases {
    /* The pointers and their text are one block, to be released with free. Null if there are none. */
    const char **symbols;
    uint32_t count;
    uint32_t shared_count; /* How many of the symbols, from the first, name functions that share the code. */
};

struct aliases aliases_find(const struct image *image, const struct image_function *function);
struct aliases aliases_copy(struct aliases aliases);

/* Whether the pattern names one of the aliases. As a glob, it matches only those that share the code. */
bool aliases_match(struct aliases aliases, const char *pattern, bool may_be_glob);

/* The name, followed by the first few that share its code, as in `figs (also oranges)`. Release it with free. */
char *aliases_title(struct aliases aliases, const char *name);
/* aliases_title for a function of a run, by its number in the catalog, which must not be FUNCTION_UNKNOWN. */
char *aliases_title_in_catalog(const struct catalog *catalog, uint32_t function);
