/* The forms of values that several files in /proc have. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Rows of a table of virtual files. */
/* clang-format off */
#define DIRECTORY(path)       { path, .mode = VIRTUAL_DIRECTORY }
#define FIXED(path, contents) { path, VIRTUAL_TEXT, .text = (contents) }
#define PRINTED(path, how)    { path, VIRTUAL_TEXT, .print = (how) }
#define LIMIT(path, value)    { path, VIRTUAL_TEXT, .number = (value) }
/* clang-format on */

/*
 * If the path starts with the prefix, and the rest of that name is a number with no leading zero, moves past both and
 * gives the number. Otherwise -1.
 */
int procfs_take_number(const char **path, const char *prefix);

/* A line such as "MemTotal:  1024 kB". */
void procfs_print_size(FILE *out, const char *label, uint64_t bytes);

/* What to show for the path of an open or mapped file, which may be null or empty. */
const char *procfs_file_name(const char *path);

/* Copies a file of the host's, and returns whether it has that. */
bool procfs_print_host_file(FILE *out, const char *path);

/* Converts to clock ticks, the unit of times in /proc. */
uint64_t procfs_ticks(uint64_t nanoseconds);
