/* Which cores suit a program. */
#pragma once

#include "cpu/lift/arch.h"
#include "cpu/timing/core/core.h"

struct core_request {
    const char *name_or_path;     /* `max` stands for the architecture's own, such as max-arm. */
    const char *const *overrides; /* Each is SECTION.KEY=VALUE. */
    size_t override_count;
    const char *const *board_overrides; /* The board's overrides, which are applied before the user's. */
    size_t board_override_count;
};

/* Loads the core and overrides its keys. Unless `arch` is null, fails if the result cannot run that architecture. */
bool core_choose(struct core *core, const struct core_request *request, const struct arch *arch, struct error *err);

/* Of the built-in cores that run the architecture and have all of `features`, the one with the fewest. Null if none. */
const char *core_with_features(const struct arch *arch, uint64_t features);
