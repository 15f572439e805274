/* Adds rows to the tables of `struct lines`, each once. */
#pragma once

#include "loader/source/lines.h"
#include "support/containers/map.h"

struct lines_index {
    struct lines *lines;
    struct map files, symbols, places; /* From a row's hash, or the next free key after it, to its index plus 1. */
    size_t first_file, first_symbol, first_place; /* Of those added. */
};

void lines_index_init(struct lines_index *index, struct lines *lines);
/* Takes the added rows out again unless they are to be kept. */
void lines_index_close(struct lines_index *index, bool keeps_rows);

/* `path` is as libdw gives it. The compiler's directory may be null. */
uint32_t lines_index_file(struct lines_index *index, const char *directory, const char *path);
uint32_t lines_index_symbol(struct lines_index *index, const char *symbol);
uint32_t lines_index_place(struct lines_index *index, struct source_place place);
