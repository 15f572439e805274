/* The files that describe the processors, their caches and their one node, below /sys/devices/system. */
#pragma once

#include "sim/posix/path/virtual_files.h"

/*
 * Gives the table that the path belongs to, or null if it is none of these. It leaves in `path` the name that the file
 * has there, and in the subject its processor and its cache.
 */
const struct virtual_file *processors_find_table(const char **path, struct subject *subject);

/* Adds a directory's entries that hold numbers, such as cpu0. It takes what processors_find_table has left. */
void processors_list(const struct virtual_file *table, const char *path, const struct subject *subject,
                     void (*add)(void *context, const char *name), void *context);

/* A list such as "0-3". */
void processors_print_all(FILE *out, const struct subject *subject);

/* The lines of /proc/PID/status that show the affinity. */
void processors_print_allowed(FILE *out, const struct subject *subject);
