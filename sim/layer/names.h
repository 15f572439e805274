/* Host paths: a table with a few flags for each, and what their text tells. */
#pragma once

#include <dirent.h>
#include <stdbool.h>
#include <stdint.h>

#include "support/containers/array.h"

struct marked_name {
    char *name;
    unsigned marks;
};

/* A zeroed one is empty. */
struct name_table {
    void *tree;                      /* Of tsearch, by name. */
    ARRAY(struct marked_name *) all; /* In the order in which they came. */
    uint64_t lengths;                /* A bit for the length of each, modulo 64, which spares most vain searches. */
};

unsigned name_table_marks(const struct name_table *table, const char *name);
void name_table_mark(struct name_table *table, const char *name, unsigned marks);
void name_table_unmark(struct name_table *table, const char *name, unsigned marks);
void name_table_free(struct name_table *table);

/* ---- Absolute paths. Each result goes in a buffer of PATH_MAX bytes. ---- */

bool name_join(char *joined, const char *directory, const char *name);
const char *name_of_parent(char *parent, const char *path);
/* What the host calls the file that a descriptor has open. */
bool name_of_descriptor(char *name, int host_fd);

/* ---- Listings ---- */

/* A directory's entries, less "." and "..", by name. One that cannot be read has none. */
struct name_list {
    struct dirent **items;
    int count;
};

struct name_list name_list_read(const char *directory);
void name_list_free(struct name_list *list);
/* For scandir. */
int name_compare_entries(const struct dirent **a, const struct dirent **b);
