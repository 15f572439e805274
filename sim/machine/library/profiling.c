/* The functions of sim.h that read and write the profile. */
#include "sim/machine/library/profiling.h"

#include <errno.h>
#include <string.h>

#include "profile/analysis/match.h"
#include "profile/formats/formats.h"
#include "profile/store/store.h"
#include "sim/machine/library/entry.h"
#include "sim/machine/run/machine.h"
#include "sim/machine/run/profile.h"
#include "sim/machine/sim.h"

void profiling_forget(struct sim *sim)
{
    if (!sim->profile)
        return;
    report_free(&sim->report);
    profile_free(sim->profile);
    sim->profile = NULL;
}

static bool take_profile(struct sim *sim)
{
    if (!entry_check_at_rest(sim))
        return false;
    if (!sim->profile) {
        sim->profile = machine_profile_so_far(sim->machine);
        report_init(&sim->report, sim->profile);
    }
    return machine_check_selection(sim->machine, &sim->error);
}

static bool find_one_function(struct sim *sim, const char *name, size_t *function)
{
    size_t function_count = sim->profile->functions.count, match_count = 0;
    bool *matches = alloc_zeroed(function_count, sizeof *matches);
    bool is_found = match_functions(&sim->report.graph, name, matches, &sim->error);

    for (size_t row = 0; row < function_count; row++) {
        if (matches[row]) {
            *function = row;
            match_count++;
        }
    }
    free(matches);
    return is_found &&
           (match_count == 1 ||
            error_set(&sim->error, "'%.100s' names %zu functions; give one as a report labels it, such as %s", name,
                      match_count, sim->report.graph.functions[*function].label));
}

static bool find_cost(struct sim *sim, const char *function_name, const char *event_name, struct sim_cost *cost)
{
    const struct graph *graph = &sim->report.graph;
    size_t function = 0, event;

    if (!match_event(sim->profile, event_name, &event, &sim->error) ||
        !find_one_function(sim, function_name, &function))
        return false;
    *cost = (struct sim_cost){
        .calls = graph->functions[function].calls,
        .self = cost_row(&graph->self, function)[event],
        .inclusive = cost_row(&graph->inclusive, function)[event],
    };
    return true;
}

bool sim_function_cost(struct sim *sim, const char *function, const char *event, struct sim_cost *cost)
{
    struct entry entry;

    if (setjmp(*entry_begin(&entry, sim)) != 0)
        return entry_end_out_of_memory(&entry);
    return entry_end(&entry, take_profile(sim) && find_cost(sim, function, event, cost));
}

static bool write_report(struct sim *sim, const char *format_name, FILE *out)
{
    const struct report_format *format = report_format_find(format_name, &sim->error);

    if (!format)
        return false;
    format->write(&sim->report, out);
    return (fflush(out) == 0 && !ferror(out)) ||
           error_set(&sim->error, "cannot write the report: %s; check the stream", strerror(errno));
}

bool sim_write_report(struct sim *sim, const char *format, FILE *out)
{
    struct entry entry;

    if (setjmp(*entry_begin(&entry, sim)) != 0)
        return entry_end_out_of_memory(&entry);
    return entry_end(&entry, take_profile(sim) && write_report(sim, format, out));
}

static bool save(struct sim *sim, const char *directory)
{
    return profile_prepare_directory(directory, &sim->error) &&
           profile_spares(directory, sim->options->process.path, &sim->error) &&
           profile_save(sim->profile, &(struct profile_destination){ .directory = directory }, &sim->error);
}

bool sim_save_profile(struct sim *sim, const char *directory)
{
    struct entry entry;

    if (setjmp(*entry_begin(&entry, sim)) != 0)
        return entry_end_out_of_memory(&entry);
    return entry_end(&entry, take_profile(sim) && save(sim, directory));
}
