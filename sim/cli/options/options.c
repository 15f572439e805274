/*
 * The parser of command lines. getopt_long will not do: it accepts abbreviations and clusters of letters, and so would
 * claim many of a guest's options.
 */
#include "sim/cli/options/options.h"

#include <string.h>

#include "support/base/alloc.h"
#include "support/text/suggest.h"

static const struct option help_option = { .name = "help", .letter = 'h' };

struct parser {
    const struct syntax *syntax;
    struct command_line *line;
    char *const *unread;
};

/* The command's own table, then each shared one, then null. */
static const struct option *table_at(const struct syntax *syntax, size_t index)
{
    if (index == 0)
        return syntax->options;
    return syntax->shared ? syntax->shared[index - 1] : NULL;
}

const struct option *syntax_next_option(const struct syntax *syntax, const struct option *previous)
{
    bool has_passed_previous = !previous;

    for (size_t index = 0; table_at(syntax, index); index++) {
        for (const struct option *option = table_at(syntax, index); option->name; option++) {
            if (has_passed_previous && (index == 0 || !option_named(syntax->options, option->name)))
                return option;
            has_passed_previous |= option == previous;
        }
    }
    return NULL;
}

/* Accepts --NAME, --NAME=VALUE and a dash with the letter; also -NAME if the syntax takes one dash. */
static bool word_names_option(const struct syntax *syntax, const char *word, const struct option *option)
{
    if (word[1] != '-' && (!word[2] || !syntax->borrowed))
        return word[1] == option->letter && !word[2];

    const char *name = word + 1 + (word[1] == '-');
    size_t length = strcspn(name, "=");
    return length == strlen(option->name) && strncmp(name, option->name, length) == 0;
}

static const struct option *find_in_table(const struct syntax *syntax, const struct option *table, const char *word)
{
    for (const struct option *option = table; option && option->name; option++) {
        if (word_names_option(syntax, word, option))
            return option;
    }
    return NULL;
}

static const struct option *find_option(const struct syntax *syntax, const char *word)
{
    const struct option *borrowed = find_in_table(syntax, syntax->borrowed, word);

    if (borrowed && word[1] != '-')
        return borrowed;
    for (const struct option *option = NULL; (option = syntax_next_option(syntax, option));) {
        if (word_names_option(syntax, word, option))
            return option;
    }
    return word_names_option(syntax, word, &help_option) ? &help_option : borrowed;
}

/* As in the program that the command stands in for, such an option's value may be empty or start with two dashes. */
static bool takes_any_value(const struct syntax *syntax, const char *word)
{
    return syntax->borrowed && word[1] != '-' &&
           (find_in_table(syntax, syntax->borrowed, word) || find_in_table(syntax, syntax->options, word));
}

/* Whether the program has been named, so that an option here might be meant for it. */
static bool may_belong_to_guest(const struct parser *parser)
{
    return parser->syntax->rule == OPERANDS_FOR_GUEST_AMONG_OPTIONS && parser->line->operands.count > 0;
}

static bool fail_unknown(const struct parser *parser, const char *word, struct error *err)
{
    const char *name = word + strspn(word, "-");
    char *typed = alloc_printf("%.*s", (int)strcspn(name, "="), name);
    struct suggestion suggestion = { .typed = typed };

    for (const struct option *option = NULL; (option = syntax_next_option(parser->syntax, option));)
        suggestion_offer(&suggestion, option->name);
    suggestion_offer(&suggestion, help_option.name);
    free(typed);

    error_set(err, "unknown option %.100s", word);
    if (suggestion.nearest)
        error_append(err, " (did you mean --%s?)", suggestion.nearest);
    if (may_belong_to_guest(parser))
        return error_append(err, "; if it is the program's, put it after --, as in: %s -- %.100s",
                            parser->line->operands.items[0], word);
    return error_append(err, "; --help lists the options");
}

static bool parse_option(struct parser *parser, const char *word, struct error *err)
{
    const struct option *option = find_option(parser->syntax, word);
    if (!option)
        return fail_unknown(parser, word, err);

    /* After the program's first argument, a short option such as -o could well be the program's, so it is refused. */
    bool follows_argument = may_belong_to_guest(parser) && parser->line->operands.count > 1;
    if (follows_argument && word[1] != '-')
        return error_set(err,
                         "%s could be the program's or sim's; put the program's arguments after --, "
                         "or write --%s for sim's",
                         word, option->name);

    const char *equals = strchr(word, '=');
    const char *value = equals ? equals + 1 : NULL;
    if (value && !option->value_name)
        return error_set(err, "--%s takes no value; leave out =%.100s", option->name, value);
    /* The next word is the value, unless it starts with `--`: then the value has been left out. */
    bool is_any_value = takes_any_value(parser->syntax, word);
    if (!value && option->value_name && *parser->unread && (is_any_value || strncmp(*parser->unread, "--", 2) != 0))
        value = *parser->unread++;
    if (option->value_name && (!value || (!value[0] && !is_any_value)))
        return error_set(err, "--%s needs a value: --%s %s", option->name, option->name, option->value_name);

    if (option == &help_option)
        parser->line->wants_help = true;
    else
        *ARRAY_PUSH(&parser->line->options) = (struct option_use){ option, value };
    return true;
}

bool command_line_parse(struct command_line *line, const struct syntax *syntax, char *const *words, struct error *err)
{
    struct parser parser = { syntax, line, words };
    bool takes_options = true;

    *line = (struct command_line){ 0 };
    while (*parser.unread) {
        char *word = *parser.unread++;
        if (takes_options && strcmp(word, "--") == 0) {
            takes_options = false;
        } else if (takes_options && word[0] == '-' && word[1]) {
            if (!parse_option(&parser, word, err))
                return false;
        } else if (syntax->rule == OPERANDS_FOR_SIM && line->operands.count == syntax->max_operands) {
            return error_set(err, "unexpected argument '%.100s'; --help shows the usage", word);
        } else {
            *ARRAY_PUSH(&line->operands) = word;
            takes_options = takes_options && syntax->rule != OPERANDS_FOR_GUEST_ONLY;
        }
    }
    /* The operands end with a null pointer, as an argv does, which is not counted. */
    *ARRAY_PUSH(&line->operands) = NULL;
    line->operands.count--;
    return true;
}

void command_line_free(struct command_line *line)
{
    ARRAY_FREE(&line->options);
    ARRAY_FREE(&line->operands);
}

bool command_line_apply(const struct command_line *line, void *settings, struct error *err)
{
    ARRAY_FOR_EACH (use, &line->options) {
        if (!option_apply(use->option, use->value, settings, err))
            return false;
    }
    return true;
}
