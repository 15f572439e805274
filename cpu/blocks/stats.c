/* Times the simulator's phases on the host's clock, and counts the instructions that compiled code leaves to C. */
#include "cpu/blocks/stats.h"

#include <time.h>

enum stats_phase stats_change_phase(struct stats *stats, enum stats_phase phase)
{
    enum stats_phase old = stats->phase;
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    uint64_t now = time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
    if (stats->phase_start)
        stats->nanoseconds[old] += now - stats->phase_start;
    stats->phase_start = now;
    stats->phase = phase;
    return old;
}

void stats_count_helper(struct stats *stats, const struct decode_row *row)
{
    size_t number = map_get(&stats->helper_numbers, (uintptr_t)row);

    if (number == 0) {
        ARRAY_PUSH(&stats->helpers)->row = row;
        number = stats->helpers.count;
        map_put(&stats->helper_numbers, (uintptr_t)row, number);
    }
    stats->helpers.items[number - 1].count++;
}

void stats_free(struct stats *stats)
{
    ARRAY_FREE(&stats->helpers);
    map_free(&stats->helper_numbers);
}
