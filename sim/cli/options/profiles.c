/* Opens the profiles that a command line names, and tells the user what was added up. */
#include "sim/cli/options/profiles.h"

#include "sim/cli/options/message.h"
#include "support/base/alloc.h"

char *describe_gathered_profiles(const struct gathered_profiles *gathered)
{
    char *words;
    size_t size;
    FILE *out = alloc_text_stream(&words, &size);

    fprintf(out, "%zu profile%s", gathered->added, gathered->added == 1 ? "" : "s");
    if (gathered->passed_over > 0)
        fprintf(out, " (and not %zu more, which would count runs twice)", gathered->passed_over);
    if (gathered->repeated > 0)
        fprintf(out, " (counting again %zu run%s of one sum that another has too; if they overlap, name their parts)",
                gathered->repeated, gathered->repeated == 1 ? "" : "s");
    fclose(out);
    return words;
}

struct profile *open_profiles(const char *path, struct error *err)
{
    struct gathered_profiles gathered;

    if (profiles_gather(&path, 1, NULL, &gathered, err) && gathered.added + gathered.passed_over > 1) {
        char *words = describe_gathered_profiles(&gathered);
        message("added %s in %s", words, path);
        free(words);
    }
    return gathered.sum;
}
