/* Prints where the simulator's own time went, how much code it compiled, and which helpers it called most. */
#include "sim/cli/commands/stats_report.h"

#include <inttypes.h>
#include <sys/resource.h>

enum {
    HELPERS_SHOWN = 8,
};

static const char *const phase_names[PHASE_COUNT] = {
    [PHASE_SYSTEM] = "loading and system calls",        [PHASE_LIFTING] = "lifting",
    [PHASE_INTERPRETING] = "interpreting and dispatch", [PHASE_COMPILING] = "compiling",
    [PHASE_COMPILED_CODE] = "generated code",           [PHASE_HELPERS] = "helpers",
    [PHASE_TIMING] = "timing outside compiled code",    [PHASE_WRITING_PROFILE] = "writing the profile",
};

static void write_times(const struct stats *stats, uint64_t guest_instructions, const char *prefix, FILE *out)
{
    struct rusage usage;
    double total = 0;

    for (unsigned phase = 0; phase < PHASE_COUNT; phase++)
        total += stats->nanoseconds[phase];
    getrusage(RUSAGE_SELF, &usage);
    fprintf(out, "%s%" PRIu64 " instructions in %.3f s: %.0f MIPS, with a peak of %ld MiB\n", prefix,
            guest_instructions, total / 1e9, guest_instructions * 1e3 / total, usage.ru_maxrss / 1024);
    for (unsigned phase = 0; phase < PHASE_COUNT; phase++) {
        double time = stats->nanoseconds[phase];
        fprintf(out, "%s%9.3f s %5.1f%%  %s\n", prefix, time / 1e9, 100 * time / total, phase_names[phase]);
    }
}

static void write_code_sizes(const uint64_t counters[], const char *prefix, FILE *out)
{
    double compiled = counters[COUNTER_INSNS_COMPILED];

    fprintf(out, "%slifted %" PRIu64 " instructions, and compiled %" PRIu64 " in %" PRIu64 " regions\n", prefix,
            counters[COUNTER_INSNS_LIFTED], counters[COUNTER_INSNS_COMPILED], counters[COUNTER_REGIONS]);
    if (compiled == 0)
        return;
    fprintf(out, "%sinlined %" PRIu64 " calls\n", prefix, counters[COUNTER_CALLS_INLINED]);
    fprintf(out, "%shost bytes for each compiled instruction: %.1f in line and %.1f out of line\n", prefix,
            counters[COUNTER_MAIN_BYTES] / compiled, counters[COUNTER_SIDE_BYTES] / compiled);
    fprintf(out, "%sgenerated code came back to the engine %" PRIu64 " times, and was flushed %" PRIu64 " times\n",
            prefix, counters[COUNTER_RUNS_OF_COMPILED_CODE], counters[COUNTER_FLUSHES]);
}

static int compare_calls(const void *left, const void *right)
{
    const struct helper_calls *a = left, *b = right;
    return COMPARE(b->count, a->count);
}

void stats_write(struct stats *stats, uint64_t guest_instructions, const char *prefix, FILE *out)
{
    stats_change_phase(stats, PHASE_SYSTEM);
    write_times(stats, guest_instructions, prefix, out);
    write_code_sizes(stats->counters, prefix, out);

    ARRAY_SORT(&stats->helpers, compare_calls);
    for (size_t i = 0; i < MIN(stats->helpers.count, HELPERS_SHOWN); i++) {
        const struct helper_calls *calls = &stats->helpers.items[i];
        fprintf(out, "%s%11" PRIu64 " helper calls for %s\n", prefix, calls->count, calls->row->name);
    }
}
