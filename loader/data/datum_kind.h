/* The kinds of data that misses are counted for. */
#pragma once

/* The values are stored in files. */
enum datum_kind {
    DATUM_OTHER = 0, /* Memory of no other kind, or of a kind that a later release added. */
    DATUM_VARIABLE = 1,
    DATUM_THREAD_LOCAL = 2, /* A variable, in all its threads' copies. */
    DATUM_SECTION = 3,      /* What no variable covers of a section, or no section of an object. */
    DATUM_STACK = 4,
    DATUM_HEAP = 5,
    DATUM_FILE = 6,
    DATUM_KIND_COUNT,
};
