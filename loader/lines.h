/* Source lines and inlined calls from DWARF, for the addresses that ran and no others. */
#pragma once

#include "support/array.h"
#include "support/bits.h"
#include "support/error.h"

#define LINES_NONE UINT32_MAX /* In place of an index. */

/* The file is at `directory` followed by `name`. Both come from the binary, and say nothing of this machine. */
struct source_file {
    char *directory; /* The compiler's, ending with a slash; or empty, if the file lies outside that. */
    char *name;
};

/* A line, in one copy of a function. */
struct source_place {
    uint32_t file; /* LINES_NONE if the compiler gave the code no line. */
    uint32_t line;
    uint32_t inlined_at; /* The earlier place that calls this copy, or LINES_NONE if it is not an inlined one. */
    uint32_t symbol;     /* That of the inlined function, or LINES_NONE. */
};

/* No table holds a row twice. A zeroed one is empty, and one may serve many objects. */
struct lines {
    ARRAY(struct source_file) files;
    ARRAY(char *) symbols;
    ARRAY(struct source_place) places;
};

struct dwarf_source;

/*
 * Adds to the tables, and gives the place of each address, or LINES_NONE. The addresses are link-time ones, in rising
 * order. If the file is damaged, nothing is added, and the error says only what is wrong with it.
 */
bool lines_find(struct lines *lines, const struct dwarf_source *source, const uint64_t *addresses, size_t count,
                uint32_t *places, struct error *err);
void lines_free(struct lines *lines);

/* Release it with free. */
char *source_file_path(const struct source_file *file);

/* The place in the function that was really called, from which all inlined calls on the way to this one start. */
static inline uint32_t lines_outermost(const struct lines *lines, uint32_t place)
{
    while (place != LINES_NONE && lines->places.items[place].inlined_at != LINES_NONE)
        place = lines->places.items[place].inlined_at;
    return place;
}
