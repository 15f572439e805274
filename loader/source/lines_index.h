/*
 * Adds rows to the tables of `struct lines`. Hash tables find the rows that are there already, so each is added once.
 */
#pragma once

#include "loader/source/lines.h"
#include "support/containers/map.h"

struct lines_index {
    struct lines *lines;
    /* Each maps a row's hash to its index plus 1. A row whose hash is taken has the next free key after it. */
    struct map files, symbols, places;
    size_t first_file, first_symbol, first_place; /* How many rows each table had when the index was made. */
};

void lines_index_init(struct lines_index *index, struct lines *lines);
/* Frees the index. Unless `keeps_rows`, it also takes the rows that were added out of the tables again. */
void lines_index_close(struct lines_index *index, bool keeps_rows);

/* Each gives the index of a row, which it adds if need be. `directory` and `path` are as for source_file_locate. */
uint32_t lines_index_file(struct lines_index *index, const char *directory, const char *path);
uint32_t lines_index_symbol(struct lines_index *index, const char *symbol);
uint32_t lines_index_place(struct lines_index *index, struct source_place place);
