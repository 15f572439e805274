/* Reads each point's totals from its profile, or the cause of its failure from its messages. */
#include "sim/sweep/collect.h"

#include <string.h>

#include "profile/model/runs.h"
#include "profile/store/store.h"
#include "sim/sweep/reuse.h"
#include "support/base/alloc.h"

void sweep_find_done(struct sweep *sweep, size_t first, size_t end)
{
    for (size_t index = first; index < end; index++) {
        struct point *point = &sweep->points.items[index];
        point->is_done = sweep_may_reuse(sweep, index, REUSE_TO_COLLECT, &point->failure);
    }
}

/* The cause of a failure is sim's first message in the point's standard error. */
static char *find_failure(const struct point *point)
{
    const char *prefix = "sim: ";
    char *errors = point_read_text(point, POINT_STDERR_FILE);
    const char *line = strstr(errors, prefix);

    line = line ? line + strlen(prefix) : "it has not been run with these options";
    char *failure = alloc_printf("%.*s", (int)strcspn(line, "\n"), line);
    free(errors);
    return failure;
}

static void read_result(struct point *point)
{
    struct error ignored;
    struct profile *profile = point->is_done ? profile_load(point->directory, &ignored) : NULL;

    if (!profile) {
        point->failure = point->failure ? point->failure : find_failure(point);
        return;
    }
    point->ending = profile->run.ending;
    point->ending_code = profile->run.ending_code;
    point->total = cost_table_create(1, profile->events.count);
    for (size_t row = 0; row < profile->pcs.count; row++)
        cost_row_add(&point->total, 0, cost_row(&profile->pc_costs, row));
    profile_free(profile);
}

/*
 * Fails each point that ended differently from the reference point, which is the first with status 0, or else the first
 * of all. Otherwise a program that gave up early on one point would make that point look the best.
 */
static void fail_other_endings(struct point *first, struct point *end)
{
    const struct point *reference = NULL;

    for (const struct point *point = first; point < end; point++) {
        if (!point->failure && (!reference || (reference->ending_code != 0 && point->ending_code == 0)))
            reference = point;
    }
    for (struct point *point = first; reference && point < end; point++) {
        if (!point->failure && (point->ending != reference->ending || point->ending_code != reference->ending_code))
            point->failure = alloc_printf(
                "it %s, but %s %s; leave out one of them", ending_in_words(point->ending, point->ending_code).text,
                basename(reference->directory), ending_in_words(reference->ending, reference->ending_code).text);
    }
}

size_t sweep_collect(struct sweep *sweep, size_t first, size_t end)
{
    struct point *points = sweep->points.items;
    size_t done = 0;

    for (size_t index = first; index < end; index++)
        read_result(&points[index]);
    fail_other_endings(points + first, points + end);
    for (struct point *point = points + first; point < points + end; point++) {
        struct error err;
        if (!point->failure && !sweep->baseline) {
            sweep->baseline = profile_load(point->directory, &err);
            if (!sweep->baseline)
                point->failure = alloc_string(err.message);
        }
        done += !point->failure;
    }
    return done;
}
