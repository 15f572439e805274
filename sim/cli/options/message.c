#include "sim/cli/options/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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

char *shell_word(const char *text)
{
    static const char quote_inside_quotes[] = "'\\''";

    if (text[0] && !strpbrk(text, " \t\n!\"#$&'()*;<>?[\\]`{|}~"))
        return alloc_string(text);

    char *word = alloc_zeroed(strlen(text) + 1, strlen(quote_inside_quotes));
    char *end = stpcpy(word, "'");
    for (const char *c = text; *c; c++) {
        if (*c == '\'')
            end = stpcpy(end, quote_inside_quotes);
        else
            *end++ = *c;
    }
    *end = '\'';
    return word;
}
