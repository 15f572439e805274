/* Writes the man page in roff, and the script that completes command lines in bash. */
#include "sim/cli/main/manual.h"

#include <string.h>

#include "sim/machine/sim.h"
#include "support/base/alloc.h"

/* Writes plain text as lines of roff. An empty line starts a paragraph, and what roff would interpret is escaped. */
static void write_text(const char *text, FILE *out)
{
    for (const char *next = text; *next; next++) {
        bool starts_line = next == text || next[-1] == '\n';
        if (starts_line && *next == '\n')
            fputs(".PP", out);
        else if (starts_line && (*next == '.' || *next == '\''))
            fputs("\\&", out);
        /* In roff, a minus sign is written `\-` and a backslash `\e`. */
        if (*next == '-' || *next == '\\')
            fputc('\\', out);
        fputc(*next == '\\' ? 'e' : *next, out);
    }
    if (text[0] && text[strlen(text) - 1] != '\n')
        fputc('\n', out);
}

static void write_entry(const char *term, const char *meaning, FILE *out)
{
    fputs(".TP\n.B\n", out);
    write_text(term, out);
    write_text(meaning, out);
}

static void write_option(const struct option *option, FILE *out)
{
    const char letter[] = { '-', option->letter, ',', ' ', '\0' };
    char *term = alloc_printf("%s--%s %s", option->letter ? letter : "", option->name,
                              option->value_name ? option->value_name : "");

    write_entry(term, option->help, out);
    free(term);
}

/* The options that several commands share are shown once, under `sim run`. */
static void write_command(const struct command *command, FILE *out)
{
    struct syntax shown = command->syntax;

    if (command != &run_command)
        shown.shared = NULL;
    fprintf(out, ".SS sim %s %s\n%s.\n.PP\n", command->name, command->usage, command->summary);
    write_text(command->details, out);
    for (const struct option *option = NULL; (option = syntax_next_option(&shown, option));)
        write_option(option, out);
    if (command->syntax.shared && !shown.shared)
        fputs(".PP\nIt also has the options of\n.BR \"sim run\" .\n", out);
    if (command->write_more_help) {
        fputs(".nf\n", out);
        command->write_more_help(out);
        fputs(".fi\n", out);
    }
    fputs(".PP\nExamples:\n", out);
    for (const struct example *example = command->examples; example->command_line; example++)
        write_entry(example->command_line, example->purpose, out);
}

void manual_write_page(const struct command *const *commands, FILE *out)
{
    fputs(".TH SIM 1 \"\" \"sim " SIM_VERSION "\"\n"
          ".SH NAME\nsim \\- profile ARM and PowerPC programs on a simulated core\n"
          ".SH SYNOPSIS\n.B sim\n.I COMMAND\n.RI [ ARGS ]\n"
          ".SH DESCRIPTION\n"
          "sim runs an unmodified Linux program or firmware image, attributes cycles to every instruction, records\n"
          "every call and return, and writes a gmon.out that gprof reads. The same run gives the same profile.\n"
          ".PP\nIt is not a sandbox: a program has your rights to files and to the network.\n"
          ".SH COMMANDS\n",
          out);
    for (const struct command *const *command = commands; *command; command++)
        write_command(*command, out);
    fputs(".SH ENVIRONMENT\n", out);
    write_entry("GMON_OUT_PREFIX", "gmon.out is named by this, a dot and sim's process ID.", out);
    write_entry("SIM_OPTIONS, QEMU_LD_PREFIX", "Further options for sim exec, and its sysroot.", out);
    write_entry("QEMU_CPU, QEMU_STRACE and the like", "For sim exec, as for qemu-user.", out);
    write_entry("NO_COLOR, COLUMNS", "Reports on a terminal have no colour, and this width.", out);
    fputs(".SH SEE ALSO\n.BR gprof (1),\nand the guides in share/doc/sim.\n", out);
}

static void write_options_of(const struct command *command, FILE *out)
{
    fprintf(out, "        %s) words='--help", command->name);
    for (const struct option *option = NULL; (option = syntax_next_option(&command->syntax, option));)
        fprintf(out, " --%s", option->name);
    fputs("' ;;\n", out);
}

void manual_write_completion(const struct command *const *commands, FILE *out)
{
    fputs("# Completion of sim's commands, options and their values. Anything else is a file.\n"
          "_sim() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} words=''\n"
          "    if ((COMP_CWORD == 1)); then\n"
          "        words='--help --version --binfmt",
          out);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(out, " %s", (*command)->name);
    fputs("'\n"
          "    elif [[ $word == -* ]]; then\n"
          "        case ${COMP_WORDS[1]} in\n",
          out);
    for (const struct command *const *command = commands; *command; command++)
        write_options_of(*command, out);
    fputs("        esac\n"
          "    else\n"
          "        case ${COMP_WORDS[COMP_CWORD - 1]} in\n"
          "        --core | cores) words=$(\"$1\" cores | awk 'NF == 0 { exit } NR > 1 && /^[^ ]/ { print $1 }') ;;\n"
          "        --board | boards) words=$(\"$1\" boards | awk 'NF == 0 { exit } NR > 1 { print $1 }') ;;\n"
          "        --format) words=$(\"$1\" \"${COMP_WORDS[1]}\" --help | awk '/^Formats/, NF == 0 { if (/^ /) print "
          "$1 }') ;;\n"
          "        --timing) words='fast standard detailed' ;;\n"
          "        --engine) words='auto jit interp' ;;\n"
          "        --by) words='function inline line pc file object thread process data' ;;\n"
          "        esac\n"
          "    fi\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
          "}\n"
          "complete -o default -F _sim sim\n",
          out);
}
