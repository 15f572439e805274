/*
 * All that the JIT needs from a host. A *back end* turns planned regions into the host's instructions, and runs them.
 *
 *     driver/   decides when to compile, links regions, and deals with the places where code stops
 *        |
 *     backend.h ---- x86/ or none/: the Makefile builds the folder that is named after the host, or else none/
 *        |
 *     code/     what the two share: code memory, sites, links, target caches, and the budget of a run
 *     plan/     regions, and all that is decided about them before the first instruction is emitted
 *
 * A back end keeps nothing in global variables. The engine's thread calls every operation, and the worker thread only
 * `emit_region`. Code that has been emitted or patched must be ready to run on the calling thread when the call ends.
 */
#pragma once

#include "cpu/jit/code/run.h"
#include "cpu/jit/code/shared.h"

struct backend_state; /* Each back end defines it, and each JIT has one. */

struct backend {
    struct host_registers registers;
    struct host_registers registers_beside_probes; /* Those that are left where code may run under standard timing. */
    struct code_sizes code_sizes;

    struct backend_state *(*create)(struct jit_shared *shared);
    void (*destroy)(struct backend_state *state);

    /* ---- Emitting. All code but a region's is late code (see cpu/jit/code/shared.h). ---- */

    /* Emits the routines that all blocks share into empty code memory, and sets the tracker's `host_return`. */
    void (*emit_routines)(struct backend_state *state);
    /* Emits a region whose plan is complete, into the calling thread's part. */
    void (*emit_region)(struct backend_state *state, enum code_part part, struct region *region,
                        struct emitted *emitted);
    /* Gives a block its `entry_from_outside` if it has none yet, and returns that. */
    const uint8_t *(*emit_entry)(struct backend_state *state, struct region_block *block);
    /* Code that follows a transfer from a SITE_EXIT, with the registers as they are at the site. */
    const uint8_t *(*emit_exit)(struct backend_state *state, const struct site *site, const struct transfer *transfer);
    /* Code that does nothing but stop at a copy of the site. */
    const uint8_t *(*emit_stub)(struct backend_state *state, struct site site);
    /* Code that stops at a SITE_NO_CODE, with the block as the run's target. */
    const uint8_t *(*emit_no_code_stub)(struct backend_state *state, struct cached_block *block);

    /* ---- Patching, while no compiled code runs ---- */

    /* Changes the target of a link's jump or call. */
    void (*aim_jump)(struct backend_state *state, const uint8_t *jump_end, const void *target);
    /* Overwrites the code at a link's or a site's `patch_point` with a jump. */
    void (*write_jump)(struct backend_state *state, const uint8_t *patch_point, const void *target);
    /* Makes the code that the worker has finished safe to run on the calling thread. */
    void (*synchronize)(void);

    /* ---- Running ---- */

    /*
     * Runs compiled code until it stops. If the site has the base pinning, this stores the pinned slots before it
     * returns.
     */
    void (*run)(struct backend_state *state, struct code_run *run);
    /*
     * Restores whatever state of the calling thread `run` has left changed in order to start more quickly the next
     * time.
     */
    void (*release_thread)(struct backend_state *state);
    /* The instruction that has faulted, from the context that a signal's handler gets. */
    const uint8_t *(*faulting_code)(const void *signal_context);
    /* Changes a signal's context, so that the run stops at the site once the handler returns. */
    void (*stop_after_fault)(struct backend_state *state, void *signal_context, const struct site *site);
};

/* The back end that was built in. Null if there is none, or if this processor lacks what it needs. */
const struct backend *backend_for_host(struct error *err);
