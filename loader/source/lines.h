/*
 * The tables that say where instructions came from. Each instruction has a *place*: a source line in one copy of a
 * function. The place of inlined code points to the place of its call:
 *
 *     place  line      symbol  inlined_at
 *     0      main.c:9  none    none         main calls square here
 *     1      util.h:3  square  0            the body of square, in that copy
 */
#pragma once

#include "loader/source/file.h"
#include "support/containers/array.h"

#define LINES_NONE UINT32_MAX /* In place of an index. */

struct source_place {
    uint32_t file; /* An index in `files`, or LINES_NONE if the compiler gave the code no line. */
    uint32_t line;
    uint32_t inlined_at; /* The place that calls this copy, which has a lower index; or LINES_NONE if not inlined. */
    uint32_t symbol;     /* The inlined function's index in `symbols`, or LINES_NONE. */
};

/* No table holds a row twice. Zeroed tables are empty, and one set may serve many objects. */
struct lines {
    ARRAY(struct source_file) files;
    ARRAY(char *) symbols; /* The symbols of inlined functions. */
    ARRAY(struct source_place) places;
};

/* Keeps only so many rows of each table. */
void lines_truncate(struct lines *lines, size_t files, size_t symbols, size_t places);
void lines_free(struct lines *lines);

/* Follows a place out through its inlined calls, to the line in the function that was really called. */
static inline uint32_t lines_outermost(const struct lines *lines, uint32_t place)
{
    while (place != LINES_NONE && lines->places.items[place].inlined_at != LINES_NONE)
        place = lines->places.items[place].inlined_at;
    return place;
}
