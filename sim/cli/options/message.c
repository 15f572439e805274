/* Prints sim's own messages on standard error. */
#include "sim/cli/options/message.h"

#include <stdarg.h>
#include <stdio.h>

#include "profile/names/names.h"
#include "support/base/alloc.h"

void message(const char *format, ...)
{
    char line[8192];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    char *shown = display_text(line);
    fprintf(stderr, MESSAGE_PREFIX "%s\n", shown);
    free(shown);
}
