/* Chooses where a run's profiles go, writes them, and tells the user what was written. */
#include "sim/cli/commands/saving.h"

#include <string.h>
#include <unistd.h>

#include "profile/formats/formats.h"
#include "profile/names/names.h"
#include "profile/store/store.h"
#include "sim/cli/options/message.h"
#include "sim/cli/options/shell_word.h"
#include "sim/machine/run/profile.h"
#include "support/base/alloc.h"

static void suggest_next_command(const char *directory, const char *gmon)
{
    if (strcmp(directory, ".") == 0) {
        message("wrote sim.profile, %s and gmon.syms; for the call graph, try: sim report", gmon);
        return;
    }

    char *word = shell_word(directory);
    message("wrote sim.profile, %s and gmon.syms to %s; for the call graph, try: sim report %s", gmon, directory, word);
    free(word);
}

static void warn_of_outside_inputs(const struct profile *profile)
{
    ARRAY_FOR_EACH (input, &profile->outside_inputs)
        message("the next run may differ, because this one depended on %s", *input);
}

/* `exec` keeps earlier profiles, since a test suite runs it many times over. */
static struct profile_destination destination_for(const struct run_settings *settings, const char *gmon_name)
{
    return (struct profile_destination){
        .directory = settings->directory,
        .keeps_earlier = !settings->machine.process.repeatable,
        .gmon_name = gmon_name,
        .dump_count = settings->parts_written,
    };
}

bool save_final_profile(struct machine *machine, const struct run_settings *settings, struct error *err)
{
    struct profile *profile = machine_final_profile(machine);
    const char *prefix = getenv("GMON_OUT_PREFIX");
    char *gmon_name = prefix && prefix[0] ? alloc_printf("%s.%d", prefix, getpid()) : NULL;
    struct profile_destination place = destination_for(settings, gmon_name);
    bool saved = profile_save(profile, &place, err);

    if (!settings->is_quiet) {
        report_write_summary(profile, MESSAGE_PREFIX, stderr);
        if (settings->machine.process.repeatable)
            warn_of_outside_inputs(profile);
        if (settings->machine.process.repeatable && machine->date.was_read)
            message("the program read the date, which started at %s; --date sets another",
                    start_date_text(&machine->date).text);
        if (saved)
            suggest_next_command(settings->directory, gmon_name ? gmon_name : "gmon.out");
    }
    free(gmon_name);
    profile_free(profile);
    return saved;
}

void save_profile_part(void *context, const struct profile *part, const char *label)
{
    struct run_settings *settings = context;
    char *shown = display_text(label);
    struct profile_destination place = destination_for(settings, NULL);
    struct error err;

    settings->parts_written++;
    if (!profile_save_part(part, &place, &settings->parts_written, &err))
        message("%s", err.message);
    else if (!settings->is_quiet && label[0])
        message("wrote sim.profile.%u (%s)", settings->parts_written, shown);
    else if (!settings->is_quiet)
        message("wrote sim.profile.%u", settings->parts_written);
    free(shown);
}

bool check_profile_spares_inputs(const struct machine_options *options, const char *directory, struct error *err)
{
    const char *files[] = { options->process.path, options->core, options->board, "/dev/stdin" };
    bool ok = true;

    for (size_t i = 0; ok && i < COUNT(files); i++)
        ok = !files[i] || profile_spares(directory, files[i], err);
    for (char *const *word = options->process.arguments; ok && *word; word++) {
        const char *equals = strchr(*word, '='); /* As in --input=FILE. */
        ok = profile_spares(directory, *word, err) && (!equals || profile_spares(directory, equals + 1, err));
    }
    return ok;
}
