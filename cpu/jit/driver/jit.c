/* Making, flushing and ending a JIT. */
#include "cpu/jit/driver/jit.h"

#include "cpu/guest/memory/reservation.h"
#include "cpu/jit/driver/compile.h"
#include "cpu/jit/driver/queue.h"
#include "cpu/jit/plan/pinning.h"
#include "support/base/alloc.h"

enum {
    MIN_DROPPED_INSNS_TO_FLUSH = 1 << 18, /* Dropped regions with fewer instructions in all never cause a flush. */
};

static void emit_routines(struct jit *jit)
{
    jit->backend->emit_routines(jit->backend_state);
    compile_accept_late_code(jit);
}

struct jit *jit_create(const struct arch *arch, struct cycle_clock *clock, struct tracker *tracker,
                       struct jit_options options, struct error *err)
{
    const struct backend *backend = backend_for_host(err);
    if (!backend)
        return NULL;

    struct jit *jit = NEW(struct jit);
    if (!code_create(jit->shared.parts, backend->code_sizes, err)) {
        free(jit);
        return NULL;
    }
    jit->shared.arch = arch;
    jit->shared.tracker = tracker;
    jit->shared.options = options;
    jit->registers = options.has_probes ? &backend->registers_beside_probes : &backend->registers;
    pinning_choose_base(&jit->shared.base_pinning, jit->registers, arch);
    jit->clock = clock;
    jit->backend = backend;
    jit->backend_state = backend->create(&jit->shared);
    jit->queue = queue_create(jit);
    emit_routines(jit);
    return jit;
}

/* No region may be queued. */
static void drop_all_code(struct jit *jit)
{
    ARRAY_FOR_EACH (cache, &jit->caches)
        target_cache_free(*cache);
    for (enum code_part part = 0; part < CODE_PART_COUNT; part++) {
        for (unsigned area = 0; area < AREA_COUNT; area++)
            ARRAY_FREE(&jit->accesses[part][area]);
        code_clear(&jit->shared.parts[part]);
    }
    ARRAY_FREE(&jit->regions);
    ARRAY_FREE(&jit->caches);
    ARRAY_FREE(&jit->counters);
    jit->insn_count = jit->dropped_insn_count = jit->code_size = 0;
    jit->budget_margin = (struct cost){ 0 };
    jit->is_full = false;
}

void jit_destroy(struct jit *jit)
{
    if (!jit)
        return;
    jit_finish_compiling(jit);
    queue_destroy(jit->queue);
    drop_all_code(jit);
    jit->backend->destroy(jit->backend_state);
    code_destroy(jit->shared.parts);
    free(jit);
}

bool jit_keep_flags(struct jit *jit, enum exact_flags where)
{
    if (jit->shared.options.exact_flags >= where)
        return false;
    jit_finish_compiling(jit);
    jit->shared.options.exact_flags = where;
    return true;
}

void jit_count_mix(struct jit *jit, struct insn_mix *mix)
{
    jit_finish_compiling(jit);
    jit->shared.options.mix = mix;
}

bool jit_check_every_block(struct jit *jit)
{
    if (jit->shared.options.checks_every_block)
        return false;
    jit_finish_compiling(jit);
    jit->shared.options.checks_every_block = true;
    return true;
}

bool jit_suit_memory(struct jit *jit, struct guest_memory *memory)
{
    if (jit->shared.options.uses_directory)
        reservation_make_sparse(memory);
    if (jit->shared.options.uses_directory || !memory->is_sparse)
        return false;
    jit_finish_compiling(jit);
    jit->shared.options.uses_directory = true;
    return true;
}

bool jit_has_replaced_code(struct jit *jit)
{
    bool has_replaced = jit->has_replaced_code;

    jit->has_replaced_code = false;
    return has_replaced;
}

void jit_collect_counts(struct jit *jit)
{
    ARRAY_FOR_EACH (region, &jit->regions) {
        if (!(*region)->is_dropped)
            flow_collect_counts(*region);
    }
}

/*
 * Only a flush frees the memory of dropped regions, so one is also due once they have twice the instructions of the
 * live ones.
 */
bool jit_is_full(const struct jit *jit)
{
    size_t live_count = jit->insn_count - jit->dropped_insn_count;

    return jit->is_full || jit->dropped_insn_count > MAX(MIN_DROPPED_INSNS_TO_FLUSH, 2 * live_count) ||
           (jit->shared.options.max_code_kib != 0 && jit->code_size / 1024 > jit->shared.options.max_code_kib);
}

void jit_flush(struct jit *jit)
{
    stats_add(jit->shared.options.stats, COUNTER_FLUSHES, 1);
    jit_finish_compiling(jit);
    jit_collect_counts(jit);
    drop_all_code(jit);
    emit_routines(jit);
}
