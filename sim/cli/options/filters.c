/* Opens a profile for a report, and applies the options that choose threads, functions, objects and files. */
#include "sim/cli/options/filters.h"

#include <string.h>

#include "profile/analysis/match.h"
#include "profile/analysis/match_threads.h"
#include "profile/analysis/narrow.h"
#include "sim/cli/options/options.h"
#include "sim/cli/options/profiles.h"
#include "support/base/alloc.h"

static bool mark_functions(const struct graph *graph, const text_list *patterns, bool *functions, struct error *err)
{
    ARRAY_FOR_EACH (pattern, patterns) {
        if (!match_functions(graph, *pattern, functions, err))
            return false;
    }
    return true;
}

/* The row in `objects` of the last program that the first flagged thread's process ran. */
static uint32_t program_of(const struct profile *profile, const bool *threads)
{
    size_t thread = 0;
    while (!threads[thread])
        thread++;

    const char *program = profile->processes.items[profile->threads.items[thread].process].program;
    ARRAY_FOR_EACH (object, &profile->objects) {
        if (strcmp(object->name, program) == 0)
            return object - profile->objects.items;
    }
    return 0;
}

/* Applies --thread, --process and --focus, which take costs out of the profile itself. */
static bool narrow(const struct filters *filters, struct filtered_report *opened, struct error *err)
{
    struct profile *profile = opened->profile;
    bool *threads = alloc_zeroed(profile->threads.count, sizeof *threads);
    bool *functions = alloc_zeroed(profile->functions.count, sizeof *functions);
    struct narrowing narrowing = {
        .threads = filters->threads.count + filters->processes.count > 0 ? threads : NULL,
        .functions = filters->focus.count > 0 ? functions : NULL,
    };
    bool ok = mark_functions(&opened->report.graph, &filters->focus, functions, err);

    ARRAY_FOR_EACH (name, &filters->threads)
        ok = ok && match_threads(profile, *name, threads, err);
    ARRAY_FOR_EACH (name, &filters->processes)
        ok = ok && match_processes(profile, *name, threads, err);
    if (ok && (narrowing.threads || narrowing.functions)) {
        report_free(&opened->report);
        profile_narrow(profile, narrowing);
        report_init(&opened->report, profile);
        opened->report.options.object = narrowing.threads ? program_of(profile, threads) : 0;
    }
    free(functions);
    free(threads);
    return ok;
}

static bool keep_objects(const struct filters *filters, struct filtered_report *opened, struct error *err)
{
    const struct profile *profile = opened->profile;
    bool ok = true;

    if (filters->objects.count == 0)
        return true;

    bool *objects = alloc_zeroed(profile->objects.count, sizeof *objects);
    opened->report.options.objects = opened->objects = objects;
    ARRAY_FOR_EACH (pattern, &filters->objects)
        ok = ok && match_objects(profile, *pattern, objects, err);
    for (size_t row = 0; ok && row < profile->functions.count; row++)
        opened->functions[row] &= objects[profile->functions.items[row].object];
    /* A format that covers one object gets the first that matches. */
    for (size_t row = 0; row < profile->objects.count; row++) {
        if (objects[row]) {
            opened->report.options.object = row;
            break;
        }
    }
    return ok;
}

/* A function is in a file if any of its code is. */
static bool keep_files(const struct filters *filters, struct filtered_report *opened, struct error *err)
{
    const struct profile *profile = opened->profile;

    if (filters->files.count == 0)
        return true;
    opened->report.options.files = opened->files = alloc_zeroed(profile->lines.files.count, sizeof *opened->files);
    ARRAY_FOR_EACH (pattern, &filters->files) {
        if (!match_files(profile, *pattern, opened->files, err))
            return false;
    }

    bool *is_inside = alloc_zeroed(profile->functions.count, sizeof *is_inside);
    ARRAY_FOR_EACH (pc, &profile->pcs) {
        uint32_t file = pc->place == LINES_NONE ? LINES_NONE : profile->lines.places.items[pc->place].file;
        is_inside[pc->function] |= file != LINES_NONE && opened->files[file];
    }
    for (size_t row = 0; row < profile->functions.count; row++)
        opened->functions[row] &= is_inside[row];
    free(is_inside);
    return true;
}

bool filters_open(const struct filters *filters, const char *path, struct filtered_report *opened, struct error *err)
{
    *opened = (struct filtered_report){ .profile = open_profiles(path, err) };
    if (!opened->profile)
        return false;
    report_init(&opened->report, opened->profile);
    if (!narrow(filters, opened, err))
        return false;

    struct report_options *options = &opened->report.options;
    size_t count = opened->profile->functions.count;
    options->functions = opened->functions = alloc_zeroed(count, sizeof *opened->functions);
    memset(opened->functions, filters->functions.count == 0, count);
    return mark_functions(&opened->report.graph, &filters->functions, opened->functions, err) &&
           keep_objects(filters, opened, err) && keep_files(filters, opened, err) &&
           (!filters->event || match_event(opened->profile, filters->event, &options->event, err));
}

void filtered_report_free(struct filtered_report *opened)
{
    if (!opened->profile)
        return;
    report_free(&opened->report);
    profile_free(opened->profile);
    free(opened->functions);
    free(opened->files);
    free(opened->objects);
}

void filters_free(struct filters *filters)
{
    text_list *lists[] = { &filters->threads,   &filters->processes, &filters->focus,
                           &filters->functions, &filters->objects,   &filters->files };

    for (size_t i = 0; i < COUNT(lists); i++)
        ARRAY_FREE(lists[i]);
}
