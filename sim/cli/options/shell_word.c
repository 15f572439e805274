/* Quotes by the POSIX shell's rules. */
#include "sim/cli/options/shell_word.h"

#include <string.h>

#include "support/base/alloc.h"

char *shell_word(const char *text)
{
    static const char quote_inside_quotes[] = "'\\''";

    if (text[0] && !strpbrk(text, " \t\n!\"#$&'()*;<>?[\\]`{|}~"))
        return alloc_string(text);

    /* Room for every character to be a quote, and for the two outer quotes and the final zero. */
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
