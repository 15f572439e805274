/*
 * A dynamic loader that lacks a library names it and exits with 127, but says neither where it looked nor what to do.
 * We add that, from the files that it failed to open.
 */
#pragma once

#include "support/containers/array.h"

struct address_space;
struct path;
struct process;

struct library_search {
    char *name;
    char *directories; /* Those that exist, as a list for a message. */
};

/* The libraries that an address space has looked for and not found. A zeroed one is empty. */
struct library_searches {
    ARRAY(struct library_search) list;
};

void missing_library_note_open(struct address_space *space, const struct path *path);
/* Call it when the process exits, while it has its address space. */
void missing_library_explain(const struct process *process, int status);
void library_searches_free(struct library_searches *searches);
