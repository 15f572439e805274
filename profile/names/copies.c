/* Recognises the symbols of a compiler's copies of a function. */
#include "profile/names/copies.h"

#include <fnmatch.h>

#include "profile/names/names.h"
#include "support/base/alloc.h"
#include "support/text/strings.h"

char *symbol_before_copying(const char *symbol)
{
    /* An extended glob: a dot, then one of these words or a number, and then perhaps more parts after another dot. */
    const char *suffix = ".@(specialized|clone|__uniq|_omp_fn|argprom|argelim|localalias|+([0-9]))?(.*)";
    char *original = alloc_printf("%.*s", (int)symbol_original_length(symbol), symbol);
    char *dot = strchr(original, '.');

    while (dot && fnmatch(suffix, dot, FNM_EXTMATCH) != 0)
        dot = strchr(dot + 1, '.');
    if (dot)
        *dot = '\0';
    return original;
}

bool inlined_symbol_stands_for(const char *inlined, const char *short_name)
{
    size_t length = strlen(short_name), tail = strlen("::") + strlen(inlined);

    if (length < tail)
        return strcmp(inlined, short_name) == 0;
    return starts_with(short_name + length - tail, "::") && strcmp(short_name + length - strlen(inlined), inlined) == 0;
}
