#include "cpu/interp/step.h"

#include "support/containers/array.h"

struct run_pattern {
    uint16_t kind;
    uint16_t length;
    uint16_t members[MAX_STEPS_IN_RUN];
};

static const struct run_pattern patterns[] = {
#define RUN(name, ...) { STEP_RUN_##name, COUNT(((int[]){ __VA_ARGS__ })), { __VA_ARGS__ } },
#include "cpu/interp/superinstructions.def"
#undef RUN
};

/* A block's last step ends any run that it is in, so this reads no further. */
static bool fits(const struct run_pattern *pattern, const struct step *steps)
{
    for (unsigned i = 0; i < pattern->length; i++) {
        if (steps[i].kind != pattern->members[i])
            return false;
    }
    return true;
}

/* For each kind of step, a bit for each pattern that starts with it, and for each that goes on with it. */
static uint32_t starts[STEP_KIND_COUNT], continues[STEP_KIND_COUNT];

_Static_assert(COUNT(patterns) <= 32, "each has a bit");

__attribute__((constructor)) static void index_patterns(void)
{
    for (size_t i = 0; i < COUNT(patterns); i++) {
        starts[patterns[i].members[0]] |= 1U << i;
        continues[patterns[i].members[1]] |= 1U << i;
    }
}

/* Gives how many steps the first one now stands for. */
static unsigned mark_run(struct step *steps)
{
    for (uint32_t rest = starts[steps[0].kind] & continues[steps[1].kind]; rest; rest &= rest - 1) {
        const struct run_pattern *pattern = &patterns[__builtin_ctz(rest)];
        if (fits(pattern, steps)) {
            steps->kind = pattern->kind;
            return pattern->length;
        }
    }
    return 1;
}

void steps_find_runs(struct step *steps, unsigned count)
{
    for (unsigned i = 0; i + 1 < count;)
        i += mark_run(&steps[i]);
}
