/* The functions of sim.h that make a machine, set it up and end it. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "sim/machine/library/entry.h"
#include "sim/machine/library/profiling.h"
#include "sim/machine/run/machine.h"
#include "sim/machine/sim.h"
#include "support/text/suggest.h"

struct sim *sim_create(void)
{
    struct sim *sim = calloc(1, sizeof *sim);
    void *signal_stack = malloc(HOST_FAULT_STACK_SIZE);

    if (!sim || !signal_stack) {
        free(sim);
        free(signal_stack);
        return NULL;
    }
    sim->signal_stack = signal_stack;
    sim->own_options = machine_default_options();
    sim->options = &sim->own_options;
    sim->options->engine.profile = true;
    sim->options->process.warn = entry_warn;
    return sim;
}

/* A machine that ran out of memory is in no state to be taken apart, so its memory is lost. */
static void unload(struct sim *sim)
{
    if (!sim->machine || sim->is_broken)
        return;
    profiling_forget(sim);
    machine_destroy(sim->machine);
}

void sim_destroy(struct sim *sim)
{
    struct entry entry;

    if (!sim)
        return;
    entry_abandon(sim);
    if (setjmp(*entry_begin(&entry, sim)) == 0)
        unload(sim);
    entry_end(&entry, true);

    ARRAY_FOR_EACH (device, &sim->devices)
        free(*device);
    ARRAY_FREE(&sim->devices);
    ARRAY_FOR_EACH (descriptor, &sim->descriptors)
        close(*descriptor);
    ARRAY_FREE(&sim->descriptors);
    ARRAY_FREE(&sim->arguments);
    machine_options_free(&sim->own_options);
    free(sim->signal_stack);
    free(sim);
}

const char *sim_error(const struct sim *sim)
{
    return sim->error.message;
}

static bool fail_for_unknown_option(struct sim *sim, const char *name)
{
    struct suggestion suggestion = { .typed = name + strspn(name, "-") };

    for (const struct option *option = machine_option_table; option->name; option++)
        suggestion_offer(&suggestion, option->name);
    error_set(&sim->error, "the library has no option '%.100s'", name);
    if (suggestion.nearest)
        return error_append(&sim->error, "; did you mean %s?", suggestion.nearest);
    error_append(&sim->error, "; it has");
    for (const struct option *option = machine_option_table; option->name; option++)
        error_append(&sim->error, " %s", option->name);
    return false;
}

static bool set_option(struct sim *sim, const char *name, const char *value)
{
    const struct option *option = option_named(machine_option_table, name);

    if (!option)
        return fail_for_unknown_option(sim, name);
    if (option->value_name && (!value || !value[0]))
        return error_set(&sim->error, "%s needs a value: %s", name, option->value_name);
    if (!option->value_name && value)
        return error_set(&sim->error, "%s takes no value; pass NULL", name);
    return option_apply(option, value ? machine_options_keep(sim->options, value) : NULL, sim->options, &sim->error);
}

bool sim_set(struct sim *sim, const char *option, const char *value)
{
    struct entry entry;

    if (setjmp(*entry_begin(&entry, sim)) != 0)
        return entry_end_out_of_memory(&entry);
    return entry_end(&entry, entry_check_unloaded(sim) && set_option(sim, option, value));
}

/* The caller may close its descriptors, and their numbers may then come to mean other files. So we keep copies. */
static bool set_streams(struct sim *sim, const int streams[STREAM_COUNT])
{
    int copies[STREAM_COUNT];

    for (size_t i = 0; i < STREAM_COUNT; i++) {
        copies[i] = fcntl(streams[i], F_DUPFD_CLOEXEC, STREAM_COUNT);
        if (copies[i] < 0)
            return error_set(&sim->error, "cannot use the descriptor %d: %s; %s", streams[i], strerror(errno),
                             error_next_step(errno, "for no stream, open /dev/null"));
        *ARRAY_PUSH(&sim->descriptors) = copies[i];
    }
    memcpy(sim->options->process.inherited.streams, copies, sizeof copies);
    return true;
}

bool sim_set_streams(struct sim *sim, int input, int output, int error)
{
    struct entry entry;

    if (setjmp(*entry_begin(&entry, sim)) != 0)
        return entry_end_out_of_memory(&entry);
    return entry_end(&entry, entry_check_unloaded(sim) && set_streams(sim, (const int[]){ input, output, error }));
}

void sim_on_warning(struct sim *sim, void (*warn)(void *context, const char *text), void *context)
{
    sim->warn = warn;
    sim->warn_context = context;
}

static bool load(struct sim *sim, const char *path, const char *const *arguments)
{
    struct machine_options *options = sim->options;

    if (!path)
        return error_set(&sim->error, "the path is null; name an ELF file");
    sim->arguments.count = 0;
    for (const char *const *word = arguments; word && *word; word++)
        *ARRAY_PUSH(&sim->arguments) = machine_options_keep(options, *word);
    *ARRAY_PUSH(&sim->arguments) = NULL;

    options->process.path = machine_options_keep(options, path);
    options->process.arguments = sim->arguments.items;
    options->process.profiles = options->engine.profile;
    sim->machine = machine_create(options, &sim->error);
    return sim->machine != NULL;
}

bool sim_load(struct sim *sim, const char *path, const char *const *arguments)
{
    struct entry entry;

    if (setjmp(*entry_begin(&entry, sim)) != 0)
        return entry_end_out_of_memory(&entry);
    return entry_end(&entry, entry_check_unloaded(sim) && load(sim, path, arguments));
}
