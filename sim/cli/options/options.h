/* Splits a command line into options and operands, by a command's table of options. */
#pragma once

#include "support/text/option.h"

/* What the words after the first operand are for. */
enum operand_rule {
    /* They are the command's own operands and options. */
    OPERANDS_FOR_SIM,
    /* They are the guest's arguments, with sim's options among them. An option that could be either's is an error. */
    OPERANDS_FOR_GUEST_AMONG_OPTIONS,
    /* They all go to the guest. */
    OPERANDS_FOR_GUEST_ONLY,
};

struct syntax {
    const struct option *options; /* Every command also has --help. */
    enum operand_rule rule;
    size_t max_operands; /* Under OPERANDS_FOR_SIM. */
    /*
     * Tables of options that other commands have too, ending with a null pointer; or null. The struct that their
     * offsets refer to must be the first member of the command's settings.
     */
    const struct option *const *shared;
    /*
     * Null, or the options of a program that the command stands in for, which the help does not list with the others.
     * Any long option may then be written as -NAME too. Where both have a name, one dash means that program's option.
     */
    const struct option *borrowed;
};

/*
 * Iterates over a command's options, starting from null. A shared option is skipped if the command has its own of the
 * same name.
 */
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
