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
    struct map searched;     /* By an object's first function. */
    struct map instructions; /* The inlined ones, by container and address. */
    struct map containers;   /* By function, to how it has run. */
    bool has_counted;        /* In some profile or dump of this run. */
    bool has_failed;
    struct error failure;
};

struct function_selection only_hooks(struct only *only);

/* Call it for each profile that is built, with or without --only. One that cannot be made right gets ENDING_OTHER. */
void only_finish_profile(struct only *only, struct profile *profile);

/* After a run that was profiled: whether something was counted, and counted rightly. */
bool only_check(const struct only *only, struct error *err);

void only_free(struct only *only);
