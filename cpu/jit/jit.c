/* Running compiled code, and dealing with the sites at which it stops. */
#include "cpu/jit/jit.h"

#include "cpu/jit/emitter.h"
#include "cpu/jit/host.h"
#include "cpu/jit/links.h"
#include "support/alloc.h"

enum {
    MIN_DROPPED_INSNS_TO_FLUSH = 1 << 18,
};

struct jit *jit_create(const struct arch *arch, struct tracker *tracker, struct jit_options options, struct error *err)
{
    struct jit *jit = NEW(struct jit);

    if (!host_check(err) || !code_init(&jit->code, err)) {
        free(jit);
        return NULL;
    }
    jit->arch = arch;
    jit->tracker = tracker;
    jit->options = options;
    jit->emitter = NEW(struct emitter);
    jit->emitter->jit = jit;
    jit->emitter->as = &jit->code.as;
    pinning_choose_base(&jit->base, arch);
    runtime_start(jit);
    return jit;
}

static void drop_regions(struct jit *jit)
{
    ARRAY_FOR_EACH (cache, &jit->caches)
        site_cache_free(*cache);
    for (unsigned area = 0; area < AREA_COUNT; area++)
        ARRAY_FREE(&jit->accesses[area]);
    ARRAY_FREE(&jit->regions);
    ARRAY_FREE(&jit->caches);
    ARRAY_FREE(&jit->sites);
    ARRAY_FREE(&jit->places);
    ARRAY_FREE(&jit->tallies);
    arena_free(&jit->store.lasting);
    arena_free(&jit->store.scratch);
    jit->insn_count = jit->dropped_insn_count = 0;
}

void jit_destroy(struct jit *jit)
{
    if (!jit)
        return;
    drop_regions(jit);
    code_free(&jit->code);
    ARRAY_FREE(&jit->emitter->forward_jumps);
    free(jit->emitter);
    free(jit);
}

struct jit_options *jit_options(struct jit *jit)
{
    return &jit->options;
}

/* Only a flush frees the memory of dropped regions. It is due once they are most of it. */
bool jit_is_full(const struct jit *jit)
{
    size_t live_count = jit->insn_count - jit->dropped_insn_count;

    return jit->dropped_insn_count > MAX(MIN_DROPPED_INSNS_TO_FLUSH, 2 * live_count) ||
           code_is_full(&jit->code, jit->options.max_code_kib);
}

void jit_flush(struct jit *jit)
{
    stats_add(jit->options.stats, COUNTER_FLUSHES, 1);
    jit_harvest(jit);
    drop_regions(jit);
    code_clear(&jit->code);
    runtime_start(jit);
}

bool jit_catch_fault(struct jit *jit, void *signal_context)
{
    const uint8_t *code = host_faulting_code(signal_context);
    enum code_area area = code_area_of(&jit->code, code);
    if (area == AREA_COUNT)
        return false;

    /* Finds the last access that starts at or before the faulting instruction. */
    size_t low = 0;
    size_t high = jit->accesses[area].count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (jit->accesses[area].items[middle].code <= code)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0 || code - jit->accesses[area].items[low - 1].code > ACCESS_MAX_LEAD_IN)
        return false;
    host_resume_at(signal_context, jit->leave, jit->accesses[area].items[low - 1].site);
    return true;
}

void jit_learn_transfer(struct jit *jit, const struct transfer *transfer)
{
    const struct site *site = &jit->last_exit;

    if (site->remedy == REMEDY_NONE || site->block->region->is_dropped || !region_follow(site->block->block, transfer))
        return;

    const uint8_t *code = emit_late_exit(jit->emitter, site, transfer);
    if (site->remedy == REMEDY_COMPILE_EXIT)
        x86_write_jump(&jit->code.as, site->origin, code);
    else if (site->remedy == REMEDY_SHARE_OR_CACHE_TARGET && transfer->kind == TRANSFER_JUMP)
        site_cache_put(site->block->region->jump_targets, transfer->target, code);
    else
        site_cache_put(site->cache, transfer->target, code);
}

/* Takes the thread out of a block by no edge. */
static void depart(struct jit *jit, struct region_block *block)
{
    block->balance--;
    jit->tracker->now = cost_add(jit->tracker->now, block->owed);
}

static struct jit_result finish_exit(struct jit *jit, const struct site *site)
{
    struct block *block = site->block->block;

    if (!site->is_counted) {
        depart(jit, site->block);
        block->exits[site->way].count++;
        jit->tracker->now = cost_add(jit->tracker->now, block_exit_cost(block, site->way));
    }
    jit->last_exit = *site;
    return (struct jit_result){ JIT_EXITED, block, { .way = site->way } };
}

static struct jit_result finish_arrival(struct jit *jit, const struct site *site)
{
    struct block *target = site->block ? block_map_find(site->block->block->map, site->target) : NULL;

    if (target)
        link_after_call(jit, site->block, site->jump_end);
    return (struct jit_result){ JIT_ARRIVED, .block = target };
}

static struct jit_result finish(struct jit *jit, const struct site *site)
{
    uint64_t computed = jit->context->registers[REGISTER_TARGET].low;

    if (site->kind == SITE_NO_CODE) {
        struct block *target = (struct block *)(uintptr_t)computed;
        jit->cpu->location = target->location;
        return (struct jit_result){ JIT_ARRIVED, .block = target };
    }
    if (site->kind == SITE_ARRIVAL || site->kind == SITE_EXIT) {
        jit->cpu->location = site->target_is_computed ? computed : site->target;
        return site->kind == SITE_EXIT ? finish_exit(jit, site) : finish_arrival(jit, site);
    }

    struct block *block = site->block->block;
    depart(jit, site->block);
    if (site->kind == SITE_BUDGET)
        return (struct jit_result){ .ending = JIT_TOO_LATE, .block = block };
    return (struct jit_result){ JIT_STOPPED, block, block_stopped_by(&block->ops[site->ref]) };
}

/* The two clock registers hold how far a time is from `origin`, where the budget runs out. */
static void set_clock_register(struct jit *jit, enum x86_register reg, struct cost origin, struct cost time)
{
    struct cost left = cost_subtract(origin, time);
    jit->context->registers[reg] = (struct ir_value){ left.cycles, left.instructions };
}

static struct cost get_clock_register(const struct jit *jit, enum x86_register reg, struct cost origin)
{
    struct ir_value left = jit->context->registers[reg];
    return cost_subtract(origin, (struct cost){ left.low, left.high });
}

struct jit_result jit_run(struct jit *jit, struct cpu *cpu, struct shadow_stack *stack, struct block *block,
                          struct cost deadline)
{
    const uint64_t longest_budget = (uint64_t)1 << 62;
    struct tracker *tracker = jit->tracker;
    struct cost first_end = cost_add(tracker->now, block_cost_bound(block));

    if (first_end.cycles > deadline.cycles || first_end.instructions > deadline.instructions)
        return (struct jit_result){ .ending = JIT_TOO_LATE, .block = block };

    if (!block->entry) {
        block->entry = emit_late_entry(jit->emitter, block->compiled->copies);
        links_aim(jit, block);
    }

    struct cost budget = cost_subtract(deadline, tracker->now);
    budget = (struct cost){ MIN(budget.cycles, longest_budget), MIN(budget.instructions, longest_budget) };
    struct cost origin = cost_subtract(cost_add(tracker->now, budget), jit->context->slack);

    jit->cpu = cpu;
    if (jit->guest_base != cpu->memory->base) {
        jit->guest_base = cpu->memory->base;
        host_set_guest_base(jit->guest_base);
    }
    set_clock_register(jit, REGISTER_BUDGET, origin, tracker->now);
    set_clock_register(jit, REGISTER_CHARGED, origin, tracker->charged);

    struct site site = runtime_run(jit, block->entry, stack);
    tracker->now = get_clock_register(jit, REGISTER_BUDGET, origin);
    tracker->charged = get_clock_register(jit, REGISTER_CHARGED, origin);
    return finish(jit, &site);
}
