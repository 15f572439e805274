/* Splits a command line into options and operands, by a command's table of options. */
#pragma once

#include "support/text/option.h"

/* Whose the words after the first operand are. */
enum operand_rule {
    OPERANDS_OURS,
    OPERANDS_SHARED,       /* A program's, with our options among them. Any that could be the program's is an error. */
    OPERANDS_ALL_PROGRAMS, /* A program's alone. */
};

struct syntax {
    const struct option *options; /* Every command also has --help. */
    enum operand_rule rule;
    size_t max_operands; /* Under OPERANDS_OURS. */
    /* Null, or further tables and then a null pointer. The command's settings start with those that they apply to. */
    const struct option *const *shared;
    bool takes_one_dash; /* Before a long name too. */
};

/* Goes through all the tables, passing over a shared option that the command has its own of. Start with null. */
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
