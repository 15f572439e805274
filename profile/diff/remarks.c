#include "profile/diff/remarks.h"

#include <string.h>
#include <strings.h>

#include "profile/model/names.h"
#include "profile/model/parameters.h"
#include "support/base/alloc.h"

__attribute__((format(printf, 2, 3))) static void remark(struct comparison *c, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = alloc_vprintf(format, arguments);
    va_end(arguments);
    *ARRAY_PUSH(&c->remarks) = display_text(text);
    free(text);
}

static int line_length(const char *line)
{
    return (int)strcspn(line, "\n");
}

static void remark_on_parameters(struct comparison *c, const char *old, const char *new)
{
    struct parameter_difference first;

    if (parameters_differ(old, new, &first))
        remark(c, "The cores' parameters differ: %.*s has `%.*s`, and then `%.*s`.", line_length(first.section),
               first.section, line_length(first.old), first.old, line_length(first.new), first.new);
}

static void remark_on_models(struct comparison *c, const struct profile_run *old, const struct profile_run *new)
{
    if (strcasecmp(old->core, new->core) != 0)
        remark(c, "The cores differ: %s, and then %s.", old->core, new->core);
    else if (old->model_version != new->model_version)
        remark(c, "The model versions differ: %u, and then %u.", old->model_version, new->model_version);
    else
        remark_on_parameters(c, old->core_parameters, new->core_parameters);
    if (strcmp(old->timing, new->timing) != 0)
        remark(c, "The timing levels differ: %s, and then %s.", old->timing, new->timing);
    if (old->ending != ENDING_MERGED && new->ending != ENDING_MERGED &&
        (old->ending != new->ending || old->ending_code != new->ending_code))
        remark(c, "The two runs ended in different ways; `sim report` says how.");
}

static const struct profile_object *find_library(const struct profile *profile, const char *name)
{
    for (size_t row = 1; row < profile->objects.count; row++) {
        if (strcmp(profile->objects.items[row].name, name) == 0)
            return &profile->objects.items[row];
    }
    return NULL;
}

static bool has_inexact_inclusive(const struct comparison *c)
{
    ARRAY_FOR_EACH (function, &c->functions) {
        if (function->has_inexact_inclusive)
            return true;
    }
    return false;
}

static void remark_on_side(struct comparison *c, enum side side)
{
    const struct profile *profile = c->profiles[side], *other = c->profiles[other_side(side)];
    const char *which = side_name(side);

    ARRAY_FOR_EACH (option, &profile->options) {
        if (!profile_has_option(other, *option))
            remark(c, "The options differ: only the %s run had `%s`.", which, *option);
    }
    for (size_t row = 1; row < profile->objects.count; row++) {
        const struct profile_object *library = &profile->objects.items[row], *twin = find_library(other, library->name);
        if (!twin && library->arch[0])
            remark(c, "The libraries differ: only the %s run had %s.", which, library->name);
        else if (twin && side == NEW && strcmp(twin->build_id, library->build_id) != 0)
            remark(c, "The libraries differ: %s is another build.", library->name);
    }
    ARRAY_FOR_EACH (input, &profile->outside_inputs)
        remark(c, "The %s run depended on %s, so it may not repeat.", which, *input);
}

void remark_on_differences(struct comparison *comparison)
{
    remark_on_models(comparison, &comparison->profiles[OLD]->run, &comparison->profiles[NEW]->run);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        remark_on_side(comparison, side);
    if (has_inexact_inclusive(comparison))
        remark(comparison, "A run had no room for all its stacks, so the inclusive costs that have a ~ are inexact.");
}
