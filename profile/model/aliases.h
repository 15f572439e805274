/*
 * A function's other names. A linker or a compiler may give identical functions one copy of their code, which is then
 * *shared*: its costs are those of them all, so reports show each name. Most other names are only a library's second
 * spelling of one function, as __libc_malloc is of malloc. Those are not shown, and are found only when typed in full.
 */
#pragma once

#include "loader/catalog/catalog.h"

struct aliases {
    const char **symbols; /* One block with their text, to be released with free. Null if there are none. */
    uint32_t count;
    uint32_t shared_count; /* The first so many name functions that share the code. */
};

struct aliases aliases_find(const struct image *image, const struct image_function *function);
struct aliases aliases_copy(struct aliases aliases);

/* Whether the pattern names one of them: as it stands, or as a glob if that is allowed. */
bool aliases_match(struct aliases aliases, const char *pattern, bool may_be_glob);

/* The name, followed by the first few that share its code, as in `figs (also oranges)`. Release it with free. */
char *aliases_title(struct aliases aliases, const char *name);
/* The same for a function of a run, which must be a known one. */
char *aliases_title_in_catalog(const struct catalog *catalog, uint32_t function);
