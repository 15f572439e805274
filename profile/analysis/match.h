/*
 * Finds what the user named. A pattern is a glob only if nothing has it as its very name, as operator[] may have. Each
 * function here sets the flags of the rows that match, and leaves the others. If no row matches, it fails with an error
 * that suggests near names.
 */
#pragma once

#include "profile/graph/graph.h"
#include "support/base/error.h"

/* Matches functions by name, label, symbol or short name. */
bool match_functions(const struct graph *graph, const char *pattern, bool *functions, struct error *err);
/* Matches functions as match_functions does, and also the symbols of inlined functions. */
bool match_functions_or_inlined(const struct graph *graph, const char *pattern, bool *functions, bool *symbols,
                                struct error *err);

bool match_objects(const struct profile *profile, const char *pattern, bool *objects, struct error *err);
/* Matches source files by the whole path, or by as many of its last parts as the pattern has. */
bool match_files(const struct profile *profile, const char *pattern, bool *files, struct error *err);

/* Finds an event's column by its name, in any letter case, and with a hyphen for an underscore. */
bool match_event(const struct profile *profile, const char *name, size_t *event, struct error *err);
