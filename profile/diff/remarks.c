/* Compares the conditions under which two profiles were made. */
#include "profile/diff/remarks.h"

#include <string.h>
#include <strings.h>

#include "profile/model/parameters.h"
#include "profile/names/names.h"
#include "support/base/alloc.h"

void remarks_add(owned_texts *remarks, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = alloc_vprintf(format, arguments);
    va_end(arguments);
    *ARRAY_PUSH(remarks) = display_text(text);
    free(text);
}

static int line_length(const char *line)
{
    return (int)strcspn(line, "\n");
}

static void remark_on_parameters(owned_texts *remarks, const char *old, const char *new)
{
    struct parameter_difference first;

    if (parameters_differ(old, new, &first))
        remarks_add(remarks, "The cores' parameters differ: %.*s has `%.*s`, and then `%.*s`.",
                    line_length(first.section), first.section, line_length(first.old), first.old,
                    line_length(first.new), first.new);
}

static void remark_on_models(owned_texts *remarks, const struct profile_run *old, const struct profile_run *new)
{
    const char *old_board = old->board ? old->board : "none", *new_board = new->board ? new->board : "none";

    if (strcasecmp(old_board, new_board) != 0)
        remarks_add(remarks, "The boards differ: %s, and then %s.", old_board, new_board);
    if (strcasecmp(old->core, new->core) != 0)
        remarks_add(remarks, "The cores differ: %s, and then %s.", old->core, new->core);
    else if (old->model_version != new->model_version)
        remarks_add(remarks, "The model versions differ: %u, and then %u.", old->model_version, new->model_version);
    else
        remark_on_parameters(remarks, old->core_parameters, new->core_parameters);
    if (strcmp(old->timing, new->timing) != 0)
        remarks_add(remarks, "The timing levels differ: %s, and then %s.", old->timing, new->timing);
    if (old->ending != ENDING_MERGED && new->ending != ENDING_MERGED &&
        (old->ending != new->ending || old->ending_code != new->ending_code))
        remarks_add(remarks, "The two runs ended in different ways; `sim report` says how.");
}

/* Searches from row 1, since object 0 is the executable. */
static const struct profile_object *find_library(const struct profile *profile, const char *name)
{
    for (size_t row = 1; row < profile->objects.count; row++) {
        if (strcmp(profile->objects.items[row].name, name) == 0)
            return &profile->objects.items[row];
    }
    return NULL;
}

static void remark_on_side(owned_texts *remarks, const struct profile *const profiles[SIDE_COUNT], enum side side)
{
    const struct profile *profile = profiles[side], *other = profiles[other_side(side)];
    const char *which = side_name(side);

    ARRAY_FOR_EACH (option, &profile->options) {
        if (!text_list_has(&other->options, *option))
            remarks_add(remarks, "The options differ: only the %s run had `%s`.", which, *option);
    }
    for (size_t row = 1; row < profile->objects.count; row++) {
        const struct profile_object *library = &profile->objects.items[row], *twin = find_library(other, library->name);
        /* An object with no `arch` has no file, so it is no library. A changed build is reported on one side only. */
        if (!twin && library->arch[0])
            remarks_add(remarks, "The libraries differ: only the %s run had %s.", which, library->name);
        else if (twin && side == NEW && strcmp(twin->build_id, library->build_id) != 0)
            remarks_add(remarks, "The libraries differ: %s is another build.", library->name);
    }
    ARRAY_FOR_EACH (input, &profile->outside_inputs)
        remarks_add(remarks, "The %s run depended on %s, so it may not repeat.", which, *input);
}

static void remark_on_window(owned_texts *remarks, const struct profile *const profiles[SIDE_COUNT])
{
    if (profiles[OLD]->run.ending == ENDING_STOP_AFTER && profiles[NEW]->run.ending == ENDING_STOP_AFTER)
        remarks_add(remarks,
                    "The runs lasted a set time, so slower code that never idles shows as fewer calls, and not "
                    "as more cycles.");
}

void remark_on_differences(owned_texts *remarks, const struct profile *const profiles[SIDE_COUNT])
{
    remark_on_models(remarks, &profiles[OLD]->run, &profiles[NEW]->run);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        remark_on_side(remarks, profiles, side);
    remark_on_window(remarks, profiles);
}
