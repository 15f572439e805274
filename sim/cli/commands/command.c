/* Turns a command's error into a message and an exit status. */
#include "sim/cli/commands/command.h"

#include "sim/cli/options/message.h"

int command_fail(const struct command *command, const struct error *err)
{
    message("%s", err->message);
    if (command->error_status == EXIT_SIMULATOR_ERROR && err->kind == ERROR_NOT_FOUND)
        return EXIT_NOT_FOUND;
    if (command->error_status == EXIT_SIMULATOR_ERROR && err->kind == ERROR_CANNOT_RUN)
        return EXIT_CANNOT_RUN;
    return command->error_status;
}
