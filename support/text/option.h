/* Tables of named options, and the parsers of their values. The command line and the library both read such tables. */
#pragma once

#include <stdint.h>

#include "support/base/error.h"
#include "support/containers/array.h"

/*
 * Parses a value and stores it in a field. The error need not name the option. Each parser's comment gives the type of
 * its field.
 */
typedef bool option_parser(const char *value, void *field, struct error *err);

option_parser option_flag;    /* bool */
option_parser option_text;    /* const char * */
option_parser option_list;    /* text_list, for an option that can be repeated */
option_parser option_number;  /* uint64_t, written as 5000, 0x1f or 2e9 */
option_parser option_count;   /* uint64_t, written as for option_number, and above 0 */
option_parser option_percent; /* double, from 0 to 100, with or without a percent sign */
option_parser option_seconds; /* double, above 0, and written in seconds unless it ends in m or h */

/* A row of a table. A row of zeros ends the table. */
struct option {
    const char *name;       /* Without its dashes. */
    char letter;            /* Of its short form, or 0. */
    const char *value_name; /* Null if it takes no value. */
    option_parser *parse;
    size_t field; /* Its offset in the settings that the table applies to. */
    const char *help;
};

/* Null if the table has no option with the name. */
const struct option *option_named(const struct option *table, const char *name);

/* Parses the value into its field of the settings. The error names the option. */
bool option_apply(const struct option *option, const char *value, void *settings, struct error *err);
