/* Running compiled code, and dealing with the sites at which it stops. */
#include "cpu/jit/driver/jit.h"

#include "cpu/jit/driver/compile.h"
#include "cpu/jit/driver/links.h"
#include "cpu/jit/driver/queue.h"
#include "cpu/jit/x86/abi/host.h"
#include "support/base/alloc.h"

enum {
    MIN_DROPPED_INSNS_TO_FLUSH = 1 << 18,
};

static struct emitter *create_emitter(struct jit *jit, enum code_part part)
{
    struct emitter *e = NEW(struct emitter);

    e->jit = jit;
    e->as = &e->code.as;
    code_init(&e->code, jit->reservation, part);
    return e;
}

static void destroy_emitter(struct emitter *e)
{
    code_free(&e->code);
    ARRAY_FREE(&e->forward_jumps);
    ARRAY_FREE(&e->places);
    free(e);
}

static void start(struct jit *jit)
{
    runtime_start(jit);
    compile_accept_late_code(jit);
}

struct jit *jit_create(const struct arch *arch, struct cycle_clock *clock, struct tracker *tracker,
                       struct jit_options options, struct error *err)
{
    uint8_t *reservation = host_check(err) ? code_reserve(err) : NULL;
    if (!reservation)
        return NULL;

    struct jit *jit = NEW(struct jit);
    jit->arch = arch;
    jit->clock = clock;
    jit->tracker = tracker;
    jit->options = options;
    jit->reservation = reservation;
    jit->emitter = create_emitter(jit, ENGINE_PART);
    jit->emitter->emitted = &jit->late_code;
    jit->workers_emitter = create_emitter(jit, WORKER_PART);
    jit->queue = queue_create(jit->workers_emitter);
    pinning_choose_base(&jit->base, arch);
    start(jit);
    return jit;
}

/* Nothing may be queued. */
static void drop_all_code(struct jit *jit)
{
    struct emitter *emitters[CODE_PART_COUNT] = { jit->emitter, jit->workers_emitter };

    ARRAY_FOR_EACH (cache, &jit->caches)
        site_cache_free(*cache);
    for (enum code_part part = 0; part < CODE_PART_COUNT; part++) {
        for (unsigned area = 0; area < AREA_COUNT; area++)
            ARRAY_FREE(&jit->accesses[part][area]);
        arena_free(&emitters[part]->store);
        code_clear(&emitters[part]->code);
    }
    ARRAY_FREE(&jit->regions);
    ARRAY_FREE(&jit->caches);
    ARRAY_FREE(&jit->tallies);
    jit->insn_count = jit->dropped_insn_count = jit->code_size = 0;
    jit->is_full = false;
}

void jit_destroy(struct jit *jit)
{
    if (!jit)
        return;
    jit_finish_compiling(jit);
    queue_destroy(jit->queue);
    drop_all_code(jit);
    destroy_emitter(jit->emitter);
    destroy_emitter(jit->workers_emitter);
    code_release(jit->reservation);
    free(jit);
}

bool jit_keep_flags(struct jit *jit, enum exact_flags where)
{
    if (jit->options.exact_flags >= where)
        return false;
    jit_finish_compiling(jit);
    jit->options.exact_flags = where;
    return true;
}

bool jit_has_replaced_code(struct jit *jit)
{
    bool has_replaced = jit->has_replaced_code;

    jit->has_replaced_code = false;
    return has_replaced;
}

void jit_harvest(struct jit *jit)
{
    ARRAY_FOR_EACH (region, &jit->regions) {
        if (!(*region)->is_dropped)
            flow_harvest(*region);
    }
}

/* Only a flush frees the memory of dropped regions. It is due once they are most of it. */
bool jit_is_full(const struct jit *jit)
{
    size_t live_count = jit->insn_count - jit->dropped_insn_count;

    return jit->is_full || jit->dropped_insn_count > MAX(MIN_DROPPED_INSNS_TO_FLUSH, 2 * live_count) ||
           (jit->options.max_code_kib != 0 && jit->code_size >> 10 > jit->options.max_code_kib);
}

void jit_flush(struct jit *jit)
{
    stats_add(jit->options.stats, COUNTER_FLUSHES, 1);
    jit_finish_compiling(jit);
    jit_harvest(jit);
    drop_all_code(jit);
    start(jit);
}

/* The last access that starts at or before the faulting instruction, if that is near enough; or null. */
static const struct access_site *find_access(const access_list *accesses, const uint8_t *code)
{
    size_t low = 0, high = accesses->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (accesses->items[middle].code <= code)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && code - accesses->items[low - 1].code <= ACCESS_MAX_LEAD_IN ? &accesses->items[low - 1] : NULL;
}

bool jit_catch_fault(struct jit *jit, void *signal_context)
{
    const uint8_t *code = host_faulting_code(signal_context);

    for (enum code_part part = 0; part < CODE_PART_COUNT; part++) {
        for (unsigned area = 0; area < AREA_COUNT; area++) {
            const struct access_site *access = find_access(&jit->accesses[part][area], code);
            if (access) {
                host_resume_at(signal_context, jit->leave, access->site);
                return true;
            }
        }
    }
    return false;
}

void jit_learn_transfer(struct jit *jit, const struct transfer *transfer)
{
    const struct site *site = jit->last_exit;

    if (site->remedy == REMEDY_NONE || site->block->region->is_dropped || !region_follow(site->block->block, transfer))
        return;

    const uint8_t *code = emit_late_exit(jit->emitter, site, transfer);
    compile_accept_late_code(jit);
    if (site->remedy == REMEDY_COMPILE_EXIT)
        x86_write_jump(&jit->emitter->code.as, site->origin, code);
    else if (site->remedy == REMEDY_SHARE_OR_CACHE_TARGET && transfer->kind == TRANSFER_JUMP)
        site_cache_put(site->block->region->jump_targets, transfer->target, code);
    else
        site_cache_put(site->cache, transfer->target, code);
}

/* Settles the counts and the clock for a thread that leaves a block by none of its edges. */
static void depart(struct jit *jit, struct region_block *block)
{
    block->balance--;
    cycle_clock_advance(jit->clock, block->owed);
}

static struct jit_result finish_exit(struct jit *jit, const struct site *site)
{
    struct cached_block *block = site->block->block;

    if (!site->is_counted) {
        depart(jit, site->block);
        block->counts.exits[site->way]++;
        cycle_clock_advance(jit->clock, block_exit_cost(&block->code, site->way));
    }
    jit->last_exit = site;
    return (struct jit_result){ JIT_EXITED, block, { .way = site->way } };
}

static struct jit_result finish_arrival(struct jit *jit, const struct site *site)
{
    struct cached_block *target = site->block ? block_map_find(site->block->block->map, site->target) : NULL;

    if (target)
        link_after_call(jit, site->block, site->jump_end);
    return (struct jit_result){ JIT_ARRIVED, .block = target };
}

static struct jit_result finish(struct jit *jit, const struct site *site)
{
    uint64_t computed = jit->context->registers[REGISTER_TARGET].low;

    if (site->kind == SITE_NO_CODE) {
        struct cached_block *target = (struct cached_block *)(uintptr_t)computed;
        jit->cpu->location = target->code.location;
        return (struct jit_result){ JIT_ARRIVED, .block = target };
    }
    if (site->kind == SITE_ARRIVAL || site->kind == SITE_EXIT) {
        jit->cpu->location = site->target_is_computed ? computed : site->target;
        return site->kind == SITE_EXIT ? finish_exit(jit, site) : finish_arrival(jit, site);
    }

    struct cached_block *block = site->block->block;
    depart(jit, site->block);
    if (site->kind == SITE_BUDGET)
        return (struct jit_result){ .ending = JIT_TOO_LATE, .block = block };
    return (struct jit_result){ JIT_STOPPED, block, block_stopped_by(&jit->ops[site->ref]) };
}

/* For code that has stopped in an inlined block. The clock is at that block's start, or at its exit. */
static void make_deferred_call(struct jit *jit, struct shadow_stack *stack, const struct site *site)
{
    const struct deferred_call *call = site->block->deferred;
    struct cost now = jit->clock->now;

    jit->clock->now =
        cost_subtract(now, site->kind == SITE_EXIT ? region_spent_at_exit(site->block, site->way) : call->spent);
    tracker_call(jit->tracker, stack, jit->cpu, call->arc, call->caller->block->code.next_location);
    jit->clock->now = now;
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

struct jit_result jit_run(struct jit *jit, struct cpu *cpu, struct shadow_stack *stack, struct cached_block *block,
                          struct cost deadline)
{
    const uint64_t longest_budget = (uint64_t)1 << 62;
    struct tracker *tracker = jit->tracker;
    struct cost first_end = cost_add(jit->clock->now, block_cost_bound(&block->code));

    if (first_end.cycles > deadline.cycles || first_end.instructions > deadline.instructions)
        return (struct jit_result){ .ending = JIT_TOO_LATE, .block = block };

    if (!block->entry)
        compile_entry(jit, block);

    struct cost budget = cost_subtract(deadline, jit->clock->now);
    budget = (struct cost){ MIN(budget.cycles, longest_budget), MIN(budget.instructions, longest_budget) };
    struct cost origin = cost_subtract(cost_add(jit->clock->now, budget), jit->context->slack);

    jit->cpu = cpu;
    if (jit->guest_base != cpu->memory->base) {
        jit->guest_base = cpu->memory->base;
        host_set_guest_base(jit->guest_base);
    }
    set_clock_register(jit, REGISTER_BUDGET, origin, jit->clock->now);
    set_clock_register(jit, REGISTER_CHARGED, origin, tracker->charged);

    const struct site *site = runtime_run(jit, block->entry, stack);
    jit->clock->now = get_clock_register(jit, REGISTER_BUDGET, origin);
    tracker->charged = get_clock_register(jit, REGISTER_CHARGED, origin);

    struct jit_result result = finish(jit, site);
    if (site->block && site->block->deferred)
        make_deferred_call(jit, stack, site);
    return result;
}
