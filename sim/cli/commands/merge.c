/* `sim merge`, which adds up profiles and saves the sum. */
#include <fnmatch.h>
#include <string.h>

#include "profile/store/format.h"
#include "profile/store/store.h"
#include "sim/cli/commands/command.h"
#include "sim/cli/options/message.h"
#include "sim/cli/options/profiles.h"
#include "support/base/alloc.h"

struct merge_settings {
    const char *output;
    bool is_quiet;
};

static void write_profile(const void *profile, FILE *out)
{
    profile_encode(profile, out);
}

/*
 * The directory in which to save the sum with its gmon.out and gmon.syms. Null if the output is a lone FILE.profile,
 * which a file named sim.profile never is.
 */
static char *directory_of(const char *output)
{
    const char *name = basename(output);

    if (strcmp(name, PROFILE_FILE) == 0)
        return name == output ? alloc_string(".") : alloc_printf("%.*s", (int)(name - output), output);
    return fnmatch("*.profile", output, 0) == 0 ? NULL : alloc_string(output);
}

static bool merge(const struct merge_settings *settings, const struct command_line *line, struct error *err)
{
    if (line->operands.count == 0)
        return error_set(err, "name the profiles to merge, or directories that hold them");

    char *directory = directory_of(settings->output);
    bool names_file = fnmatch("*.profile", settings->output, 0) == 0;
    char *result = alloc_printf(names_file ? "%s" : "%s/" PROFILE_FILE, settings->output);
    struct gathered_profiles gathered;
    bool ok = profiles_gather((const char *const *)line->operands.items, line->operands.count, result, &gathered, err);

    ok = ok && (directory ? profile_save(gathered.sum, &(struct profile_destination){ .directory = directory }, err)
                          : store_file(gathered.sum, write_profile, result, err));
    if (ok && !settings->is_quiet) {
        char *words = describe_gathered_profiles(&gathered);
        message("merged %s into %s", words, result);
        free(words);
    }
    profile_free(gathered.sum);
    free(result);
    free(directory);
    return ok;
}

static int merge_main(const struct command *command, const struct command_line *line)
{
    struct merge_settings settings = { .output = "." };
    struct error err;
    bool ok = command_line_apply(line, &settings, &err) && merge(&settings, line, &err);

    return ok ? EXIT_SUCCESS : command_fail(command, &err);
}

static const struct option options[] = {
    { "output", 'o', "DIR", option_text, offsetof(struct merge_settings, output),
      "Write the sum there, or to a FILE.profile" },
    { "quiet", 'q', NULL, option_flag, offsetof(struct merge_settings, is_quiet), "Say nothing unless it fails" },
    { NULL },
};

static const struct example examples[] = {
    { "sim merge profiles -o suite", "Add up all that a test suite left in the directory `profiles`." },
    { "sim merge shard-1 shard-2 -o all.profile", "Add up two shards of a CI job." },
    { NULL },
};

const struct command merge_command = {
    .name = "merge",
    .usage = "PROFILE... [OPTIONS]",
    .summary = "Add up profiles, such as those of a test suite",
    .details = "A directory stands for every sim.profile and sim.profile.N in or below it. The\n"
               "programs may differ, but the core and the timing level may not.\n",
    .examples = examples,
    .syntax = { options, OPERANDS_FOR_SIM, .max_operands = SIZE_MAX },
    .error_status = EXIT_ERROR,
    .main = merge_main,
};
