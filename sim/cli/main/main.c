/* The entry point. The first argument picks the command, unless sim is called as qemu-ARCH or by binfmt_misc. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "sim/cli/commands/exec.h"
#include "sim/cli/main/binfmt.h"
#include "sim/cli/main/help.h"
#include "sim/cli/main/manual.h"
#include "sim/cli/options/message.h"
#include "sim/machine/sim.h"
#include "support/base/alloc.h"
#include "support/text/strings.h"
#include "support/text/suggest.h"

static const struct command *const commands[] = {
    &run_command,   &exec_command,  &report_command, &annotate_command, &view_command, &diff_command,
    &merge_command, &sweep_command, &cores_command,  &boards_command,   NULL,
};

/* If there is no such command, this prints a message and returns null. */
static const struct command *find_command(const char *name)
{
    struct suggestion suggestion = { .typed = name };

    for (const struct command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        suggestion_offer(&suggestion, (*command)->name);
    }
    suggestion_offer(&suggestion, "--help");
    suggestion_offer(&suggestion, "--version");

    if (suggestion.nearest)
        message("unknown command '%s' (did you mean %s?); `sim --help` lists the commands", name, suggestion.nearest);
    else if (name[0] == '-')
        message("a command must come before %s; `sim --help` lists the commands", name);
    else if (strcmp(name, "profile") == 0)
        message("unknown command 'profile'; to profile a program: sim run PROGRAM --profile");
    else if (access(name, F_OK) == 0)
        message("unknown command '%s'; to run that program: sim run %s", name, name);
    else
        message("unknown command '%s'; `sim --help` lists the commands", name);
    return NULL;
}

static int show_help(const char *topic)
{
    if (!topic) {
        help_write_overview(commands, stdout);
        return EXIT_SUCCESS;
    }

    const struct command *command = find_command(topic);
    if (!command)
        return EXIT_ERROR;
    help_write_command(command, stdout);
    return EXIT_SUCCESS;
}

static int start_command(const struct command *command, char *const *words)
{
    struct command_line line;
    struct error err;
    int status;

    if (!command_line_parse(&line, &command->syntax, words, &err))
        status = command_fail(command, &err);
    else if (line.wants_help)
        status = show_help(command->name);
    else
        status = command->main(command, &line);
    command_line_free(&line);
    return status;
}

static int show_version(void)
{
    puts("sim " SIM_VERSION);
    return EXIT_SUCCESS;
}

static int dispatch(char *const *words)
{
    const char *first = words[0];

    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
        return show_help(words[1]);
    if (strcmp(first, "--version") == 0)
        return show_version();
    if (strcmp(first, "--binfmt") == 0)
        return binfmt_print_rules(words + 1);
    if (strcmp(first, "--man-page") == 0) {
        manual_write_page(commands, stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(first, "--bash-completion") == 0) {
        manual_write_completion(commands, stdout);
        return EXIT_SUCCESS;
    }

    const struct command *command = find_command(first);
    return command ? start_command(command, words + 1) : EXIT_ERROR;
}

static int run_command_line(int argc, char **argv)
{
    bool is_qemu = argc > 0 && starts_with(basename(argv[0]), "qemu-");
    struct kernel_handover handover;

    if (handover_receive(&handover, argc, argv))
        return exec_for_kernel(&handover);
    if (argc < 2 && !is_qemu) {
        help_write_overview(commands, stderr);
        return EXIT_ERROR;
    }

    int status = is_qemu ? start_command(&exec_command, argv + 1) : dispatch(argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        message("cannot write to standard output: %s", strerror(errno));
        return EXIT_ERROR;
    }
    return status;
}

int main(int argc, char **argv)
{
    static struct alloc_scope whole_program;

    if (setjmp(*alloc_scope_begin(&whole_program)) != 0) {
        fputs(MESSAGE_PREFIX OUT_OF_MEMORY_MESSAGE "\n", stderr);
        _Exit(EXIT_SIMULATOR_ERROR);
    }
    return run_command_line(argc, argv);
}
