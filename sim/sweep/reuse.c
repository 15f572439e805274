/* Marks a point as done, and later compares what it depended on with what is there now. */
#include "sim/sweep/reuse.h"

#include <errno.h>
#include <unistd.h>

#include "profile/store/store.h"
#include "sim/layer/reads.h"
#include "sim/layer/scope.h"
#include "sim/layer/scratch.h"
#include "sim/sweep/invocation.h"
#include "support/base/alloc.h"

#define DONE_FILE "done"   /* Holds the point's cache key, and is written last. */
#define INPUT_FILE "stdin" /* Describes the standard input that the point had. */

static void write_text(const void *text, FILE *out)
{
    fputs(text, out);
}

static bool store_text(const struct point *point, const char *name, const char *text, struct error *err)
{
    char *path = point_path(point, name);
    bool ok = store_file(text, write_text, path, err);

    free(path);
    return ok;
}

bool sweep_mark_done(const struct sweep *sweep, size_t point, const char *input, struct error *err)
{
    char *cache_key = sweep_cache_key(sweep, point);
    bool ok = store_text(&sweep->points.items[point], INPUT_FILE, input, err) &&
              store_text(&sweep->points.items[point], DONE_FILE, cache_key, err);

    free(cache_key);
    return ok;
}

void sweep_clear_point(const struct sweep *sweep, size_t point)
{
    static const char *const names[] = {
        DONE_FILE, INPUT_FILE, "sim.profile", KEPT_READS, KEPT_FILES, KEPT_OTHER_FILES
    };

    for (size_t i = 0; i < COUNT(names); i++) {
        char *path = point_path(&sweep->points.items[point], names[i]);
        struct scratch trash = { 0 };
        /* A directory with files in it is moved into a scratch directory, and removed with that. */
        if (remove(path) != 0 && errno == ENOTEMPTY &&
            scratch_create(&trash, sweep->points.items[point].directory) == 0)
            rename(path, trash.directory);
        scratch_remove(&trash);
        free(path);
    }
}

bool sweep_point_had_input(const struct sweep *sweep, size_t point)
{
    char *input = point_read_text(&sweep->points.items[point], INPUT_FILE);
    bool had_input = input[0] != '\0' && strcmp(input, STDIN_UNREAD) != 0 && strcmp(input, STDIN_EMPTY) != 0;

    free(input);
    return had_input;
}

static bool has_same_input(const struct sweep *sweep, size_t point, enum reuse_purpose purpose)
{
    char *input = point_read_text(&sweep->points.items[point], INPUT_FILE);
    bool is_same = strcmp(input, STDIN_UNREAD) == 0 || strcmp(input, sweep->standard_input.description) == 0;

    free(input);
    /* --collect need not be given the input again, so it compares only if its own standard input is a file. */
    return is_same || (purpose == REUSE_TO_COLLECT && sweep->standard_input.fd < 0);
}

/* Returns why the files that the point read forbid its reuse, or null if they allow it. */
static char *why_files_forbid_reuse(const struct sweep *sweep, const struct point *point, enum reuse_purpose purpose)
{
    if (sweep->is_in_place)
        return purpose == REUSE_TO_COLLECT ? NULL : alloc_string("--in-place keeps no record of what they read");

    char *record = point_path(point, KEPT_READS), *directory = realpath(sweep->directory, NULL);
    char *changed = reads_find_change(record, directory, purpose == REUSE_TO_SKIP_RUN);
    char *why = changed ? alloc_printf("%s has changed", changed) : NULL;
    free(changed);
    free(directory);
    free(record);
    return why;
}

/* Returns why the point's profile forbids its reuse, or null if it allows it. */
static char *why_profile_forbids_reuse(const struct point *point, enum reuse_purpose purpose)
{
    struct error ignored;
    struct profile *profile = profile_load(point->directory, &ignored);
    char *why = profile ? NULL : alloc_string("a profile cannot be read");

    if (profile && profile->outside_inputs.count > 0 && purpose == REUSE_TO_SKIP_RUN)
        why = alloc_printf("they depend on %s", profile->outside_inputs.items[0]);
    profile_free(profile);
    return why;
}

bool sweep_may_reuse(const struct sweep *sweep, size_t index, enum reuse_purpose purpose, char **why_not)
{
    const struct point *point = &sweep->points.items[index];
    char *cache_key = sweep_cache_key(sweep, index), *done = point_read_text(point, DONE_FILE);
    bool is_done = done[0] != '\0';

    if (!is_done)
        *why_not = NULL;
    else if (strcmp(cache_key, done) != 0)
        *why_not = alloc_string("the program, its options or environment, a core or board, or sim has changed");
    else if (sweep->date_option && purpose == REUSE_TO_SKIP_RUN)
        *why_not = alloc_string("the date has moved on");
    else if (!has_same_input(sweep, index, purpose))
        *why_not = alloc_string("standard input has changed");
    else
        *why_not = why_files_forbid_reuse(sweep, point, purpose);
    if (is_done && !*why_not)
        *why_not = why_profile_forbids_reuse(point, purpose);
    free(done);
    free(cache_key);
    return is_done && !*why_not;
}
