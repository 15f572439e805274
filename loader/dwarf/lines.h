/* Source lines and inlined calls from DWARF, for the addresses that ran and no others. */
#pragma once

#include <sys/stat.h>

#include "support/base/bits.h"
#include "support/base/error.h"
#include "support/containers/array.h"

#define LINES_NONE UINT32_MAX /* In place of an index. */

/* The MD5 of a file. A zeroed one is not known. */
struct source_digest {
    uint8_t bytes[16];
};

/* What this machine can tell of a source file. A profile's own bytes have none of it. */
struct source_sighting {
    struct source_digest digest; /* At the run, with plain line feeds. */
    bool was_newer;              /* At the run, than the program. */
    int64_t profile_time;        /* When the profile was written, as `modification_time` gives it; or 0. */
};

/* The file is at `directory` followed by `name`. All but `seen` comes from the binary. */
struct source_file {
    char *directory; /* The compiler's, ending with a slash; or empty, if the file lies outside that. */
    char *name;
    struct source_digest compiled;
    struct source_sighting seen;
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
 * order. If the file is damaged, nothing is added, and the error says only what is wrong with it. If a unit's
 * split file is no good, it only lacks its inlined calls, and `split_fault` is set; its message must start out empty.
 */
bool lines_find(struct lines *lines, const struct dwarf_source *source, const uint64_t *addresses, size_t count,
                uint32_t *places, struct error *split_fault, struct error *err);
void lines_free(struct lines *lines);

/* Release it with free. */
char *source_file_path(const struct source_file *file) __attribute__((returns_nonnull));

/* Adds what is known of the same file in another unit or profile. If they had different versions, none will match. */
void source_file_join(struct source_file *file, const struct source_file *other);

static inline bool source_digests_match(const struct source_digest *a, const struct source_digest *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static inline bool source_digest_is_known(const struct source_digest *digest)
{
    return !source_digests_match(digest, &(struct source_digest){ 0 });
}

/* In microseconds. */
static inline int64_t modification_time(const struct stat *status)
{
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * 1000000 + status->st_mtim.tv_nsec / 1000);
}

/* The place in the function that was really called, from which all inlined calls on the way to this one start. */
static inline uint32_t lines_outermost(const struct lines *lines, uint32_t place)
{
    while (place != LINES_NONE && lines->places.items[place].inlined_at != LINES_NONE)
        place = lines->places.items[place].inlined_at;
    return place;
}
