/* Takes the median of the changes in calls, which one function that is now called more or less often cannot move. */
#include "profile/diff/pace.h"

enum {
    FREQUENT_CALLS = 100, /* Functions with fewer are likely to be run by timers, whose pace never changes. */
};

typedef ARRAY(double) ratio_list;

static int compare_ratios(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

static ratio_list ratios_of_calls(const struct comparison *c, uint64_t least_calls)
{
    ratio_list ratios = { 0 };

    ARRAY_FOR_EACH (function, &c->functions)
        if (function->calls[OLD] >= least_calls && function->calls[NEW] > 0)
            *ARRAY_PUSH(&ratios) = (double)function->calls[NEW] / (double)function->calls[OLD];
    return ratios;
}

double pace_of_new_run(const struct comparison *c)
{
    if (c->profiles[OLD]->run.ending != ENDING_STOP_AFTER || c->profiles[NEW]->run.ending != ENDING_STOP_AFTER)
        return 1;

    ratio_list ratios = ratios_of_calls(c, FREQUENT_CALLS);
    if (ratios.count == 0)
        ratios = ratios_of_calls(c, 1);
    if (ratios.count == 0)
        return 1;

    qsort(ratios.items, ratios.count, sizeof *ratios.items, compare_ratios);
    double median = ratios.items[(ratios.count - 1) / 2];
    ARRAY_FREE(&ratios);
    return MIN(median, 1);
}
