/* How a point is run: its `sim run` command line, and the key that says whether an earlier run was the same. */
#pragma once

#include "sim/sweep/plan.h"

typedef ARRAY(char *) word_list;

/* The words that run the point, ending with a null pointer. */
word_list sweep_command_line(const struct sweep *sweep, size_t point);
void word_list_free(word_list *words);

/*
 * A text with all that the point's result depends on, except standard input and the files that the program opens.
 * Release it with free.
 */
char *sweep_cache_key(const struct sweep *sweep, size_t point);
