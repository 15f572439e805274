/* What a lifter asks of the core file: whether the core has the feature that an instruction needs. */
#pragma once

#include "cpu/lift/lifter.h"
#include "cpu/timing/core/core.h"

static inline bool lift_has_feature(const struct lifter *l, unsigned feature)
{
    return core_has_feature(l->guest->core, feature);
}

/* Traps and returns false if the core lacks the feature. */
static inline bool lift_require(struct lifter *l, unsigned feature)
{
    if (lift_has_feature(l, feature))
        return true;
    lift_trap(l, CPU_EVENT_MISSING_FEATURE, ir_const(l->ir, IR_I64, feature));
    return false;
}
