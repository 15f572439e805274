#include "sim/sweep/reuse.h"

#include <errno.h>
#include <unistd.h>

#include "profile/store/store.h"
#include "sim/layer/reads.h"
#include "sim/layer/scope.h"
#include "sim/layer/scratch.h"
#include "support/base/alloc.h"

#define DONE_FILE "done"   /* It holds the recipe, and is written last. */
#define INPUT_FILE "stdin" /* It describes standard input. */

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
    char *recipe = sweep_recipe(sweep, point);
    bool ok = store_text(&sweep->points.items[point], INPUT_FILE, input, err) &&
              store_text(&sweep->points.items[point], DONE_FILE, recipe, err);

    free(recipe);
    return ok;
}

void sweep_clear_point(const struct sweep *sweep, size_t point)
{
    static const char *const names[] = {
        DONE_FILE, INPUT_FILE, "sim.profile", KEPT_READS, KEPT_FILES, KEPT_OTHER_FILES
    };

    for (size_t i = 0; i < COUNT(names); i++) {
        char *path = point_path(&sweep->points.items[point], names[i]);
        struct scratch bin = { 0 };
        if (remove(path) != 0 && errno == ENOTEMPTY && scratch_create(&bin, sweep->points.items[point].directory) == 0)
            rename(path, bin.directory);
        scratch_remove(&bin);
        free(path);
    }
}

bool sweep_point_had_input(const struct sweep *sweep, size_t point)
{
    char *input = point_read_text(&sweep->points.items[point], INPUT_FILE);
    bool had_input = input[0] != '\0' && strcmp(input, FEED_UNREAD) != 0 && strcmp(input, FEED_EMPTY) != 0;

    free(input);
    return had_input;
}

static bool has_same_input(const struct sweep *sweep, size_t point, enum reuse_purpose purpose)
{
    char *input = point_read_text(&sweep->points.items[point], INPUT_FILE);
    bool is_same = strcmp(input, FEED_UNREAD) == 0 || strcmp(input, sweep->feed.description) == 0;

    free(input);
    return is_same || (purpose == REUSE_TO_COLLECT && sweep->feed.fd < 0);
}

static char *find_changed_file(const struct sweep *sweep, const struct point *point, enum reuse_purpose purpose)
{
    if (sweep->is_in_place)
        return purpose == REUSE_TO_COLLECT ? NULL : alloc_string("--in-place keeps no record of what they read");

    char *record = point_path(point, KEPT_READS), *directory = realpath(sweep->directory, NULL);
    char *changed = reads_find_change(record, directory, purpose == REUSE_IN_PLACE_OF_RUN);
    char *why = changed ? alloc_printf("%s has changed", changed) : NULL;
    free(changed);
    free(directory);
    free(record);
    return why;
}

static char *find_fault_in_profile(const struct point *point, enum reuse_purpose purpose)
{
    struct error ignored;
    struct profile *profile = profile_load(point->directory, &ignored);
    char *why = profile ? NULL : alloc_string("a profile cannot be read");

    if (profile && profile->outside_inputs.count > 0 && purpose == REUSE_IN_PLACE_OF_RUN)
        why = alloc_printf("they depend on %s", profile->outside_inputs.items[0]);
    profile_free(profile);
    return why;
}

bool sweep_may_reuse(const struct sweep *sweep, size_t index, enum reuse_purpose purpose, char **why_not)
{
    const struct point *point = &sweep->points.items[index];
    char *recipe = sweep_recipe(sweep, index), *done = point_read_text(point, DONE_FILE);
    bool is_done = done[0] != '\0';

    if (!is_done)
        *why_not = NULL;
    else if (strcmp(recipe, done) != 0)
        *why_not = alloc_string("the program, its options or environment, a core or board, or sim has changed");
    else if (sweep->present_date && purpose == REUSE_IN_PLACE_OF_RUN)
        *why_not = alloc_string("the date has moved on");
    else if (!has_same_input(sweep, index, purpose))
        *why_not = alloc_string("standard input has changed");
    else
        *why_not = find_changed_file(sweep, point, purpose);
    if (is_done && !*why_not)
        *why_not = find_fault_in_profile(point, purpose);
    free(done);
    free(recipe);
    return is_done && !*why_not;
}
