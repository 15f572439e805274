#include "sim/cli/profiles.h"

#include "sim/cli/message.h"
#include "support/alloc.h"

char *gathered_in_words(const struct gathered_profiles *gathered)
{
    const char *plural = gathered->added == 1 ? "" : "s";

    if (gathered->passed_over == 0)
        return alloc_printf("%zu profile%s", gathered->added, plural);
    return alloc_printf("%zu profile%s (and not %zu more, which would count runs twice)", gathered->added, plural,
                        gathered->passed_over);
}

struct profile *open_profiles(const char *path, struct error *err)
{
    struct gathered_profiles gathered;

    if (profiles_gather(&path, 1, NULL, &gathered, err) && gathered.added + gathered.passed_over > 1) {
        char *words = gathered_in_words(&gathered);
        message("added %s in %s", words, path);
        free(words);
    }
    return gathered.sum;
}
