/* Finds the files, chooses between sums and their parts, and adds up what is chosen, a batch at a time. */
#include "profile/analysis/gather.h"

#include <fts.h>
#include <sys/stat.h>

#include "profile/analysis/merge.h"
#include "profile/model/runs.h"
#include "profile/store/load.h"
#include "profile/store/store_file.h"
#include "support/base/alloc.h"

enum {
    BATCH = 32, /* How many profiles are in memory at one time. */
};

/* One file that was named, or found in a directory. */
struct input {
    char *path;
    bool has_neighbours; /* It was found in a directory, among others. */
    bool is_result;      /* It is the file that the new sum is to replace. */
    bool is_stream;      /* It can be read only once. */
    bool is_passed_over; /* It is not added, because other inputs have its runs. */
    bool is_sum;
    uint64_t level; /* 0 for a single run. A sum's is above those of its parts. */
    run_list runs;
    text_list programs; /* The programs of its runs. For a sum that lists no runs, all of its objects. */
    uint64_t instructions;
    struct profile *profile; /* Null unless it is in memory. */
};

struct gathering {
    ARRAY(struct input) inputs;
    struct map seen; /* From a file's device and inode to its index in `inputs`, plus 1. */
    const char *result;
    owned_texts strings;
};

/* ---- Finding the files ---- */

static void add_file(struct gathering *g, const char *path, const struct stat *status)
{
    /* Inode numbers rarely need more than 40 bits, so the device's number goes in the bits above. */
    uint64_t identity = (uint64_t)status->st_dev << 40 ^ status->st_ino;

    if (map_get(&g->seen, identity))
        return;
    *ARRAY_PUSH(&g->inputs) = (struct input){
        .path = alloc_string(path),
        .is_result = g->result && store_is_same_file(path, g->result),
        .is_stream = !S_ISREG(status->st_mode),
    };
    map_put(&g->seen, identity, g->inputs.count);
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool add_directory(struct gathering *g, const char *directory, struct error *err)
{
    char *roots[] = { alloc_string(directory), NULL };
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_entries);
    size_t first = g->inputs.count, found = 0;
    bool ok = true;

    for (const FTSENT *entry; ok && tree && (entry = fts_read(tree));) {
        bool is_file = entry->fts_info == FTS_F || entry->fts_info == FTS_SL;
        struct stat status;
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
            ok = error_set(err, "cannot read %s (%s); check its permissions", entry->fts_path,
                           strerror(entry->fts_errno));
        if (!is_file || !profile_is_usual_name(entry->fts_name))
            continue;
        ok = stat(entry->fts_path, &status) == 0 || profile_cannot_read(entry->fts_path, err);
        if (ok)
            add_file(g, entry->fts_path, &status);
        found++;
    }
    for (size_t row = first; row < g->inputs.count; row++)
        g->inputs.items[row].has_neighbours = found > 1;
    if (tree)
        fts_close(tree);
    free(roots[0]);
    if (ok && found == 0)
        return error_set(err,
                         "there is no sim.profile in or below %s; check the path, or make one with `sim run "
                         "PROGRAM --profile`",
                         directory);
    return ok;
}

static bool add_path(struct gathering *g, const char *path, struct error *err)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return profile_cannot_read(path, err);
    if (S_ISDIR(status.st_mode))
        return add_directory(g, path, err);
    add_file(g, path, &status);
    return true;
}

/* ---- Choosing those to add ---- */

static const char *keep(struct gathering *g, const char *text)
{
    return *ARRAY_PUSH(&g->strings) = alloc_string(text);
}

/* Whether the input is a sum that does not list its runs, as those of sim's first release do not. */
static bool has_unknown_parts(const struct input *input)
{
    return input->runs.items[0].ending == ENDING_MERGED && input->runs.count == 1;
}

/* Loads an input to learn what runs it has. It stays in memory only if it is alone or cannot be read again. */
static bool inspect(struct gathering *g, struct input *input, struct error *err)
{
    struct profile *profile = input->profile = profile_load(input->path, err);

    if (!profile)
        return false;
    input->is_sum = profile->run.ending == ENDING_MERGED;
    input->level = input->is_sum ? (uint64_t)profile->run.ending_code + 1 : 0;
    profile_list_runs(profile, &input->runs);
    ARRAY_FOR_EACH (run, &input->runs)
        *ARRAY_PUSH(&input->programs) = run->program = keep(g, run->program);
    /* Object 0 is the program that profile_list_runs has given already. */
    for (size_t row = 1; has_unknown_parts(input) && row < profile->objects.count; row++)
        *ARRAY_PUSH(&input->programs) = keep(g, profile->objects.items[row].name);
    for (size_t row = 0; row < profile->pcs.count; row++)
        input->instructions += cost_row(&profile->pc_costs, row)[EVENT_INSTRUCTIONS];
    if (g->inputs.count > 1 && !input->is_stream) {
        profile_free(profile);
        input->profile = NULL;
    }
    return true;
}

/* Equal runs have equal fingerprints, so a map says how many there are of each. */
static void count_runs(struct map *counts, const struct input *input)
{
    ARRAY_FOR_EACH (run, &input->runs)
        map_put(counts, run->fingerprint, map_get(counts, run->fingerprint) + 1);
}

/* Whether `counts` has every run of the input, as often as the input has it. */
static bool is_within(const struct input *input, const struct map *counts)
{
    struct map own = { 0 };
    bool is_within = true;

    count_runs(&own, input);
    ARRAY_FOR_EACH (run, &input->runs)
        is_within &= map_get(&own, run->fingerprint) <= map_get(counts, run->fingerprint);
    map_free(&own);
    return is_within;
}

/* Whether a sum may include another input, judging by the first program of that input. */
static bool may_include(const struct input *sum, const struct input *part)
{
    ARRAY_FOR_EACH (program, &sum->programs) {
        if (strcmp(*program, part->programs.items[0]) == 0)
            return true;
    }
    return false;
}

/*
 * A sum is passed over if its parts are all among the inputs. If it does not list them, equal totals show that. A sum
 * in a directory beside only some of its parts may be out of date, which is an error.
 */
static bool skip_sum_if_parts_are_there(struct gathering *g, struct input *sum, struct error *err)
{
    const struct input *neighbour = NULL;
    struct map parts = { 0 };
    uint64_t instructions = 0;

    ARRAY_FOR_EACH (input, &g->inputs) {
        if (input->level >= sum->level || input->is_passed_over || !may_include(sum, input))
            continue;
        count_runs(&parts, input);
        instructions += input->instructions;
        neighbour = input->has_neighbours ? input : neighbour;
    }
    /* An earlier result among the profiles of a directory is passed over too, since it is being made again. */
    sum->is_passed_over = (has_unknown_parts(sum) ? instructions == sum->instructions : is_within(sum, &parts)) ||
                          (sum->is_result && sum->has_neighbours);
    map_free(&parts);
    if (sum->is_passed_over || !sum->has_neighbours || !neighbour)
        return true;
    return error_set(err,
                     "%s is a sum, and may hold an earlier version of %s; remove the sum if it is out of date, or name "
                     "each profile that is to be added",
                     sum->path, neighbour->path);
}

/* Passes over what a sum includes: single runs, smaller sums, and copies of itself. */
static void pass_over_parts(struct gathering *g, const struct input *sum)
{
    struct map left = { 0 };

    count_runs(&left, sum);
    ARRAY_FOR_EACH (input, &g->inputs) {
        if (input == sum || input->is_passed_over || !is_within(input, &left))
            continue;
        input->is_passed_over = true;
        /* A single run uses up its place in the sum, so that an equal run beyond the sum's own is still added. */
        if (input->is_sum)
            continue;

        uint64_t fingerprint = input->runs.items[0].fingerprint, count = map_get(&left, fingerprint);
        if (count > 1)
            map_put(&left, fingerprint, count - 1);
        else
            map_remove(&left, fingerprint);
    }
    map_free(&left);
}

/* The lowest level of an input above this level, or UINT64_MAX if there is none. */
static uint64_t next_level(const struct gathering *g, uint64_t level)
{
    uint64_t next = UINT64_MAX;

    ARRAY_FOR_EACH (input, &g->inputs)
        next = input->level > level ? MIN(next, input->level) : next;
    return next;
}

/*
 * Passes over inputs until no run counts twice. First go the sums whose parts are all there, the lowest level first.
 * Then each sum that is left displaces the inputs that it includes.
 */
static bool choose_inputs(struct gathering *g, struct error *err)
{
    ARRAY_FOR_EACH (input, &g->inputs) {
        if (!inspect(g, input, err))
            return false;
    }
    for (uint64_t level = next_level(g, 0); level != UINT64_MAX; level = next_level(g, level)) {
        ARRAY_FOR_EACH (input, &g->inputs) {
            if (input->level == level && !skip_sum_if_parts_are_there(g, input, err))
                return false;
        }
    }
    ARRAY_FOR_EACH (input, &g->inputs) {
        if (input->is_sum && !input->is_passed_over)
            pass_over_parts(g, input);
    }
    ARRAY_FOR_EACH (input, &g->inputs) {
        if (input->is_result && !(input->is_sum && input->is_passed_over))
            return error_set(err, "the result would replace %s, which is one of the inputs; " STORE_OTHER_PLACE,
                             input->path);
    }
    return true;
}

/* ---- Adding them ---- */

/* Gives the `repeated` of struct gathered_profiles. */
static size_t count_repeated_runs(const struct gathering *g)
{
    struct map earlier = { 0 };
    size_t count = 0;

    ARRAY_FOR_EACH (input, &g->inputs) {
        if (!input->is_sum || input->is_passed_over)
            continue;
        ARRAY_FOR_EACH (run, &input->runs)
            count += map_get(&earlier, run->fingerprint) > 0;
        count_runs(&earlier, input);
    }
    map_free(&earlier);
    return count;
}

static bool add_inputs(struct gathering *g, struct gathered_profiles *gathered, struct error *err)
{
    struct profile *batch[BATCH] = { 0 };
    const char *first_path = NULL;
    size_t count = 0;
    uint64_t highest_level = 0;

    ARRAY_FOR_EACH (input, &g->inputs) {
        struct error cause;
        if (input->is_passed_over)
            continue;
        /* A full batch is added up, and its sum is the first profile of the next. */
        if (count == BATCH) {
            batch[0] = profiles_merge_and_free(batch, count);
            count = 1;
        }

        struct profile *profile = batch[count++] = input->profile ? input->profile : profile_load(input->path, err);
        input->profile = NULL;
        first_path = first_path ? first_path : input->path;
        if (!profile || !profiles_can_merge(batch[0], profile, &cause)) {
            if (profile)
                error_set(err, "%s and %s %s, so they cannot be added; name one of them, or profile both alike",
                          first_path, input->path, cause.message);
            while (count > 0)
                profile_free(batch[--count]);
            return false;
        }
        highest_level = MAX(highest_level, input->level);
        gathered->added++;
    }
    gathered->sum = batch[0];
    /* A result that is to be stored is made a sum even of one input, or it could later be added to that input. */
    if (count > 1 || g->result) {
        gathered->sum = profiles_merge_and_free(batch, count);
        gathered->sum->run.ending_code = highest_level; /* How deeply sums nest in it; see ENDING_MERGED. */
    }
    gathered->passed_over = g->inputs.count - gathered->added;
    gathered->repeated = count_repeated_runs(g);
    return true;
}

bool profiles_gather(const char *const *paths, size_t count, const char *result, struct gathered_profiles *gathered,
                     struct error *err)
{
    struct gathering g = { .result = result };
    bool ok = true;

    *gathered = (struct gathered_profiles){ 0 };
    for (size_t i = 0; ok && i < count; i++)
        ok = add_path(&g, paths[i], err);
    ok = ok && choose_inputs(&g, err) && add_inputs(&g, gathered, err);

    ARRAY_FOR_EACH (input, &g.inputs) {
        free(input->path);
        ARRAY_FREE(&input->runs);
        ARRAY_FREE(&input->programs);
        profile_free(input->profile);
    }
    ARRAY_FREE(&g.inputs);
    owned_texts_free(&g.strings);
    map_free(&g.seen);
    return ok;
}
