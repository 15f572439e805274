/* Works out how much of each miss and misprediction the core cannot hide. */
#include "cpu/timing/levels/stalls.h"

void stalls_init(struct stalls *stalls, const struct core *core)
{
    *stalls = (struct stalls){ .core = core };
}

static unsigned add(struct stalls *stalls, unsigned cycles, unsigned hidden)
{
    unsigned stall = cycles - MIN(cycles, hidden);

    stalls->cycles += stall;
    return stall;
}

unsigned stalls_add_fetch(struct stalls *stalls, struct moment now, unsigned latency, bool is_sequential)
{
    bool is_ahead = is_sequential && stalls->core->parts.caches[CACHE_L1I].prefetch > 0;

    (void)now;
    return add(stalls, latency, is_ahead ? latency / 2 : 0);
}

unsigned stalls_add_access(struct stalls *stalls, struct moment now, const struct memory_request *request,
                           struct access_hint hint, unsigned latency)
{
    const struct core *core = stalls->core;

    if (core->parts.overlap == 0)
        return add(stalls, latency, 0);
    if (request->is_store)
        return 0;
    if (!core->is_out_of_order)
        return add(stalls, latency, hint.slack);
    if (now.instructions - stalls->leading_miss >= core->parts.window) {
        stalls->leading_miss = now.instructions;
        stalls->leading_latency = 0;
    }

    unsigned hidden = stalls->leading_latency;
    stalls->leading_latency = MAX(hidden, latency);
    return add(stalls, latency, hidden);
}

unsigned stalls_add_branch(struct stalls *stalls, struct moment now, const struct timed_branch *branch,
                           struct branch_hint hint, bool is_taken, enum prediction prediction)
{
    const struct predictor_figures *figures = &stalls->core->parts.predictor;

    (void)now;
    if (prediction == PREDICTED_LATE)
        return add(stalls, figures->target_miss, 0);
    stalls->leading_latency = 0;
    return add(stalls, figures->penalty + hint.resolution, is_taken ? branch->taken_cycles : branch->not_taken_cycles);
}
