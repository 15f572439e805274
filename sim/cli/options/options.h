/* Splits a command line into options and operands, by a command's table of options. */
#pragma once

#include <stdint.h>

#include "support/base/error.h"
#include "support/containers/array.h"

/* Stores a value in a field of the type that it names. The error need not name the option. */
typedef bool option_parser(const char *value, void *field, struct error *err);

option_parser option_flag;    /* bool */
option_parser option_text;    /* const char * */
option_parser option_list;    /* text_list, for an option that can be repeated */
option_parser option_number;  /* uint64_t, written as 5000, 0x1f or 2e9 */
option_parser option_count;   /* The same, but not 0 */
option_parser option_percent; /* double, from 0 to 100, with or without a percent sign */
option_parser option_seconds; /* double, above 0, and written in seconds unless it ends in m or h */

struct option {
    const char *name;       /* Without its dashes. */
    char letter;            /* Of its short form, or 0. */
    const char *value_name; /* Null if it takes no value. */
    option_parser *parse;
    size_t field; /* Its offset in the command's own settings. */
    const char *help;
};

/* Whose the words after the first operand are. */
enum operand_rule {
    OPERANDS_OURS,
    OPERANDS_SHARED,       /* A program's, with our options among them. Any that could be the program's is an error. */
    OPERANDS_ALL_PROGRAMS, /* A program's alone. */
};

struct syntax {
    const struct option *options; /* Ending with a null name. Every command also has --help. */
    enum operand_rule rule;
    size_t max_operands;         /* Under OPERANDS_OURS. */
    const struct option *shared; /* Null, or further options, for settings that start with what these apply to. */
    bool takes_one_dash;         /* Before a long name too. */
};

/* Goes through both tables, passing over a shared option that the command has its own of. Start with null. */
const struct option *syntax_next_option(const struct syntax *syntax, const struct option *previous);

struct option_use {
    const struct option *option;
    const char *value;
};

/* It points into the words that it was parsed from. */
struct command_line {
    ARRAY(struct option_use) options;
    ARRAY(char *) operands; /* A null pointer follows the last. */
    bool wants_help;
};

/* `words` ends with a null pointer. Release the line even if this fails. */
bool command_line_parse(struct command_line *line, const struct syntax *syntax, char *const *words, struct error *err);
void command_line_free(struct command_line *line);

/* Applies the options in the order that they were given. */
bool command_line_apply(const struct command_line *line, void *settings, struct error *err);
