/* Matches steps against the rows of superinstructions.def. Bit sets for the first two steps pick the rows to try. */
#include "cpu/interp/superinstructions.h"

#include "support/containers/array.h"

/* A row of superinstructions.def: the superinstruction's kind, and the kinds of the steps that it stands for. */
struct pattern {
    uint16_t kind;
    uint16_t length;
    uint16_t members[MAX_STEPS_IN_SUPERINSTRUCTION];
};

static const struct pattern patterns[] = {
#define SUPERINSTRUCTION(kind, function, ...) { kind, COUNT(((int[]){ __VA_ARGS__ })), { __VA_ARGS__ } },
#include "cpu/interp/superinstructions.def"
#undef SUPERINSTRUCTION
};

/* This never reads past a block's last step, since STEP_END is the last member of any pattern that has it. */
static bool fits(const struct pattern *pattern, const struct step *steps)
{
    for (unsigned i = 0; i < pattern->length; i++) {
        if (steps[i].kind != pattern->members[i])
            return false;
    }
    return true;
}

/* For each kind of step: a bit for each pattern whose first member it is, and for each whose second member it is. */
static uint32_t starts[STEP_KIND_COUNT], continues[STEP_KIND_COUNT];

_Static_assert(COUNT(patterns) <= 32, "each pattern has a bit");

__attribute__((constructor)) static void index_patterns(void)
{
    for (size_t i = 0; i < COUNT(patterns); i++) {
        starts[patterns[i].members[0]] |= 1U << i;
        continues[patterns[i].members[1]] |= 1U << i;
    }
}

/*
 * Marks the superinstruction that starts at the first step, if one does. Gives how many steps that step now stands for.
 */
static unsigned mark_one(struct step *steps)
{
    for (uint32_t rest = starts[steps[0].kind] & continues[steps[1].kind]; rest; rest &= rest - 1) {
        const struct pattern *pattern = &patterns[__builtin_ctz(rest)];
        if (fits(pattern, steps)) {
            steps->kind = pattern->kind;
            return pattern->length;
        }
    }
    return 1;
}

void superinstructions_mark(struct step *steps, unsigned count)
{
    for (unsigned i = 0; i + 1 < count;)
        i += mark_one(&steps[i]);
}
