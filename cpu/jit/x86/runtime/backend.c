/* The back end for x86-64: the operations of backend.h, and the state that one JIT has in it. */
#include "cpu/jit/backend.h"

#include "cpu/guest/memory/memory.h"
#include "cpu/jit/x86/abi/host.h"
#include "cpu/jit/x86/control/block.h"
#include "cpu/jit/x86/control/exit.h"
#include "cpu/jit/x86/emit/stubs.h"
#include "cpu/jit/x86/runtime/gateway.h"
#include "support/base/alloc.h"

enum {
    AREA_SIZE = 96 << 20,
    ROOM_FOR_A_REGION = 32 << 20,
};

_Static_assert((int64_t)CODE_PART_COUNT *CODE_AREAS_IN_PART *AREA_SIZE <= INT32_MAX,
               "a 32-bit displacement reaches any code or data from any code");

struct backend_state {
    struct runtime runtime;
    struct emitter *emitters[CODE_PART_COUNT];

    /*
     * The GS segment belongs to the host thread, and any other JIT or the embedding program may use it too. So its base
     * is put back by release_thread.
     */
    bool has_borrowed_gs;
    uintptr_t callers_gs_base, gs_base; /* GS's base as it was found, and as it is now. */
};

static struct emitter *create_emitter(struct jit_shared *shared, const struct runtime *runtime, enum code_part part)
{
    struct emitter *e = NEW(struct emitter);

    e->shared = shared;
    e->runtime = runtime;
    e->code = &shared->parts[part];
    e->assembler.code = e->code;
    e->as = &e->assembler;
    return e;
}

static struct backend_state *create(struct jit_shared *shared)
{
    struct backend_state *state = NEW(struct backend_state);

    for (enum code_part part = 0; part < CODE_PART_COUNT; part++)
        state->emitters[part] = create_emitter(shared, &state->runtime, part);
    state->emitters[ENGINE_PART]->emitted = &shared->late_code;
    return state;
}

static void destroy(struct backend_state *state)
{
    for (enum code_part part = 0; part < CODE_PART_COUNT; part++) {
        ARRAY_FREE(&state->emitters[part]->forward_jumps);
        ARRAY_FREE(&state->emitters[part]->places);
        free(state->emitters[part]);
    }
    free(state);
}

/* ---- Emitting and patching ---- */

static void make_routines(struct backend_state *state)
{
    gateway_emit(state->emitters[ENGINE_PART], &state->runtime);
}

static void make_region(struct backend_state *state, enum code_part part, struct region *region,
                        struct emitted *emitted)
{
    struct emitter *e = state->emitters[part];
    /* What comes with a region goes to its job. At all other times the engine's emitter adds to `late_code`. */
    struct emitted *late_code = e->emitted;

    e->emitted = emitted;
    emit_region(e, region);
    e->emitted = late_code;
}

static const uint8_t *make_entry(struct backend_state *state, struct region_block *block)
{
    return emit_late_entry(state->emitters[ENGINE_PART], block);
}

static const uint8_t *make_exit(struct backend_state *state, const struct site *site, const struct transfer *transfer)
{
    return emit_late_exit(state->emitters[ENGINE_PART], site, transfer);
}

static const uint8_t *make_stub(struct backend_state *state, struct site site)
{
    return emit_stub(state->emitters[ENGINE_PART], site);
}

static const uint8_t *make_no_code_stub(struct backend_state *state, struct cached_block *block)
{
    struct emitter *e = state->emitters[ENGINE_PART];
    enum code_area area = code_switch(e->code, AREA_COLD);
    const uint8_t *stub = x86_here(e->as);

    x86_move(e->as, 8, x86_reg(REGISTER_TARGET), x86_imm((intptr_t)block));
    x86_jump(e->as, X86_ALWAYS, state->runtime.no_code);
    code_switch(e->code, area);
    return stub;
}

/* The distance to the view that can be written is the same in every part, so one assembler can patch them all. */
static void aim_jump(struct backend_state *state, const uint8_t *jump_end, const void *target)
{
    x86_patch(state->emitters[ENGINE_PART]->as, jump_end, target);
}

static void write_jump(struct backend_state *state, const uint8_t *patch_point, const void *target)
{
    x86_write_jump(state->emitters[ENGINE_PART]->as, patch_point, target);
}

/* ---- Running ---- */

/*
 * GS keeps the guest's base from one run to the next, since setting it is slow. A caller whose own base was 0 has no
 * use for GS, and does not get that back.
 */
static void run_code(struct backend_state *state, struct code_run *run)
{
    uintptr_t guest_base = (uintptr_t)run->cpu->memory->base;

    if (!state->has_borrowed_gs) {
        state->has_borrowed_gs = true;
        uintptr_t found = host_gs_base();
        state->callers_gs_base = found == state->gs_base ? 0 : found;
        state->gs_base = found;
    }
    if (state->gs_base != guest_base) {
        state->gs_base = guest_base;
        host_set_gs_base(guest_base);
    }
    gateway_run(&state->runtime, run);
}

static void release_thread(struct backend_state *state)
{
    if (state->has_borrowed_gs && state->callers_gs_base != 0) {
        host_set_gs_base(state->callers_gs_base);
        state->gs_base = 0;
    }
    state->has_borrowed_gs = false;
}

static void stop_after_fault(struct backend_state *state, void *signal_context, const struct site *site)
{
    host_resume_at(signal_context, state->runtime.leave, site);
}

static const uint8_t general_pins[] = { PINNED_GENERAL_REGISTERS };
static const uint8_t vector_pins[] = { PINNED_VECTOR_REGISTERS };

static const struct backend x86_backend = {
    .registers.count = X86_REGISTER_COUNT,
    .registers.general = { general_pins, COUNT(general_pins) },
    .registers.vector = { vector_pins, COUNT(vector_pins) },
    /* REGISTER_HISTORY and REGISTER_USES come last in their lists. */
    .registers_beside_probes.count = X86_REGISTER_COUNT,
    .registers_beside_probes.general = { general_pins, COUNT(general_pins) - 1 },
    .registers_beside_probes.vector = { vector_pins, COUNT(vector_pins) - 1 },
    .code_sizes = { .area = AREA_SIZE, .region = ROOM_FOR_A_REGION },
    .create = create,
    .destroy = destroy,
    .emit_routines = make_routines,
    .emit_region = make_region,
    .emit_entry = make_entry,
    .emit_exit = make_exit,
    .emit_stub = make_stub,
    .emit_no_code_stub = make_no_code_stub,
    .aim_jump = aim_jump,
    .write_jump = write_jump,
    .synchronize = host_serialize,
    .run = run_code,
    .release_thread = release_thread,
    .faulting_code = host_faulting_code,
    .stop_after_fault = stop_after_fault,
};

const struct backend *backend_for_host(struct error *err)
{
    return host_check(err) ? &x86_backend : NULL;
}
