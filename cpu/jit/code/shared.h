/* The state of one JIT that its driver and its back end share. The driver owns it. */
#pragma once

#include "cpu/calls/tracker/tracker.h"
#include "cpu/jit/code/options.h"
#include "cpu/jit/code/output.h"

struct jit_shared {
    const struct arch *arch;
    struct tracker *tracker;
    struct jit_options options; /* Both threads read them, so they change only while no region is queued. */
    struct pinning base_pinning;

    struct code_memory parts[CODE_PART_COUNT];
    /*
     * What has come with *late code*, which is any that the engine's thread emits outside a region's job: the shared
     * routines, stubs, and the entries and exits that a region proves to need after it was planned.
     */
    struct emitted late_code;
};
