/*
 * What --only counts: the functions that it names, and their inlined copies. Those are found in each object's debug
 * information when its code first runs. profile/collect/trim.h explains how they are counted.
 */
#pragma once

#include "cpu/calls/tree/tree.h"
#include "profile/model/profile.h"
#include "sim/machine/watch/selection.h"

struct only {
    struct selection selection;
    struct map searched;     /* The objects that have been searched, keyed by their first function. */
    struct map instructions; /* The selected inlined instructions, keyed by container and address. */
    struct map containers;   /* From a container's function number to flags that say how it has run. */
    bool has_counted;        /* Some profile or dump of this run has counted an instruction. */
    bool has_failed;
    struct error failure;
};

/* The callbacks by which the call tree asks what is selected. */
struct function_selection only_hooks(struct only *only);

/* Call it for each profile that is built, with or without --only. One that cannot be made right gets ENDING_OTHER. */
void only_finish_profile(struct only *only, struct profile *profile);

/* After a run that was profiled: whether something was counted, and counted rightly. */
bool only_check(const struct only *only, struct error *err);

void only_free(struct only *only);
