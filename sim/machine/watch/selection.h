/* The functions that an option such as --only names. */
#pragma once

#include "loader/catalog/catalog.h"
#include "loader/dwarf/lines.h"
#include "support/base/error.h"

struct selection {
    const char *const *patterns; /* Shell globs. */
    size_t pattern_count;
    const struct catalog *catalog;
    ARRAY(uint8_t) verdicts; /* By function number, whether it matches, once that has been asked. */
    ARRAY(char *) inlined;   /* The symbols that selection_mark_inlined has flagged. */
};

bool selection_includes(struct selection *selection, uint32_t function);

/* Whether a pattern matches a function that the debug information names, and that may have been inlined. */
bool selection_matches_inlined(const char *symbol, const char *pattern);

/* Flags the symbols of the object's inlined functions that are selected. Release the result with free. */
bool *selection_mark_inlined(struct selection *selection, const struct object *object, const struct lines *lines);

/* Fails if a pattern has matched nothing. Call it at the end of a run, since a library may be loaded at any time. */
bool selection_check(const struct selection *selection, const char *option, struct error *err);

void selection_free(struct selection *selection);
