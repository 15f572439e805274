/* What a run has to tell the user: warnings, and the outside inputs that keep it from being repeated. */
#pragma once

#include "sim/os/base/kernel.h"

/* Warns the user, unless the same warning has been given before. */
void kernel_warn(struct kernel *kernel, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Records something that the run has depended on, and that may differ in another run. */
void kernel_add_outside_input(struct kernel *kernel, const char *what);

void kernel_free_messages(struct kernel *kernel);

/* Whether the run is repeatable and has had no outside input yet. Only then must the host's timing be hidden. */
static inline bool kernel_still_repeats(const struct kernel *kernel)
{
    return kernel->repeatable && kernel->outside_inputs.count == 0;
}
