/* Writes `sim --help` and `sim COMMAND --help`. */
#include "sim/cli/main/help.h"

enum {
    OPTION_COLUMN_WIDTH = 31,
};

static void write_example(const struct example *example, FILE *out)
{
    fprintf(out, "  %s\n      %s\n", example->command_line, example->purpose);
}

void help_write_overview(const struct command *const *commands, FILE *out)
{
    fputs("sim runs unmodified ARM and PowerPC programs, and counts every cycle and call.\n\n"
          "Usage: sim COMMAND [ARGS]\n\nCommands:\n",
          out);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(out, "  %-10s%s\n", (*command)->name, (*command)->summary);

    fputs("\nExamples:\n", out);
    for (const struct command *const *command = commands; *command; command++)
        write_example(&(*command)->examples[0], out);
    fputs("\n`sim COMMAND --help` describes a command, and `sim --version` prints the version.\n", out);
}

static void write_option(const struct option *option, FILE *out)
{
    int width = option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "      ");

    width += fprintf(out, "--%s", option->name);
    if (option->value_name)
        width += fprintf(out, " %s", option->value_name);
    fprintf(out, "%*s %s\n", width < OPTION_COLUMN_WIDTH ? OPTION_COLUMN_WIDTH - width : 0, "", option->help);
}

void help_write_command(const struct command *command, FILE *out)
{
    fprintf(out, "Usage: sim %s %s\n\n%s.\n\n%s\nOptions:\n", command->name, command->usage, command->summary,
            command->details);
    for (const struct option *option = NULL; (option = syntax_next_option(&command->syntax, option));)
        write_option(option, out);
    if (command->write_more_help)
        command->write_more_help(out);

    fputs("\nExamples:\n", out);
    for (const struct example *example = command->examples; example->command_line; example++)
        write_example(example, out);
}
