/* Tables that fit a terminal. Add the columns, then the cells row by row, then write it. A zeroed one is empty. */
#pragma once

#include "profile/model/figures.h"
#include "profile/text/terminal.h"
#include "support/base/bits.h"
#include "support/containers/array.h"

enum column_kind {
    COLUMN_FIGURE,
    COLUMN_SPARE_FIGURE, /* A figure that is left out where the text would have too little room, the last first. */
    COLUMN_NAME,         /* Shortened in the middle, as both ends of a name or a path matter. */
    COLUMN_TEXT,         /* Shortened at its end. */
};

struct table_column {
    enum column_kind kind;
    size_t width;
    bool is_left_out;
};

struct table_cell {
    char *text; /* Null if the cell is empty. */
    enum style style;
};

struct table {
    ARRAY(struct table_column) columns;
    ARRAY(struct table_cell) cells; /* The first row has the titles. */
};

/* Control characters in a title or a cell stay text. */
void table_add_column(struct table *table, enum column_kind kind, const char *title);
void table_add(struct table *table, enum style style, const char *format, ...) __attribute__((format(printf, 3, 4)));
void table_add_count(struct table *table, uint64_t count);
/* Adds a count, with a ~ if it is inexact. */
void table_add_marked(struct table *table, uint64_t count, bool is_inexact);
/* Adds a percentage, coloured by its size. */
void table_add_percent(struct table *table, uint64_t part, uint64_t whole);
/* Adds empty cells. */
void table_skip(struct table *table, size_t cells);

/* Starts every line with the prefix, and releases the table. */
void table_write(struct table *table, const struct terminal *terminal, const char *prefix, FILE *out);
void table_free(struct table *table);
