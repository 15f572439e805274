/* Running compiled code, and dealing with the sites at which it stops. */
#include "cpu/jit/driver/compile.h"
#include "cpu/jit/driver/jit.h"
#include "cpu/jit/driver/links.h"
#include "cpu/timing/levels/standard.h"
#include "cpu/timing/pipeline/plan.h"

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
    const uint8_t *code = jit->backend->faulting_code(signal_context);

    for (enum code_part part = 0; part < CODE_PART_COUNT; part++) {
        for (unsigned area = 0; area < AREA_COUNT; area++) {
            const struct access_site *access = find_access(&jit->accesses[part][area], code);
            if (access) {
                jit->backend->stop_after_fault(jit->backend_state, signal_context, access->site);
                return true;
            }
        }
    }
    return false;
}

void jit_learn_transfer(struct jit *jit, const struct transfer *transfer)
{
    const struct site *site = jit->last_exit;

    if (site->linking == LINK_NEVER || site->block->region->is_dropped || !region_follow(site->block->block, transfer))
        return;

    const uint8_t *code = jit->backend->emit_exit(jit->backend_state, site, transfer);
    compile_accept_late_code(jit);
    if (site->linking == LINK_BY_JUMP)
        jit->backend->write_jump(jit->backend_state, site->patch_point, code);
    else if (site->linking == LINK_BY_SHARED_CACHE && transfer->kind == TRANSFER_JUMP)
        target_cache_put(site->block->region->jump_targets, transfer->target, code);
    else
        target_cache_put(site->cache, transfer->target, code);
}

/* Corrects the counts and the clock for a run that has entered a block, and left it by none of its edges. */
static void depart(struct jit *jit, struct region_block *block)
{
    block->balance--;
    cycle_clock_advance(jit->clock, block->pending_cost);
}

/* Under standard timing, an exit that has no edge has no code for the predictor either. */
static void judge_branch(const struct jit *jit, const struct site *site)
{
    struct probed_block *probed = block_probed(site->block->block);

    if (probed && probed->branch.exists)
        standard_interpret_branch(jit->shared.options.standard, probed, site->way, site->target);
}

/* Counts the exit at which a run has stopped, unless compiled code has, and leaves it to the engine to follow. */
static struct jit_result finish_exit(struct jit *jit, const struct site *site)
{
    struct cached_block *block = site->block->block;

    if (!site->is_counted) {
        depart(jit, site->block);
        judge_branch(jit, site);
        block->counts.exits[site->way]++;
        cycle_clock_advance(jit->clock, block_exit_cost(&block->code, site->way));
    }
    jit->last_exit = site;
    return (struct jit_result){ JIT_EXITED, block, { .way = site->way } };
}

/* If the block after the call has been lifted by now, the next return goes straight there. */
static struct jit_result finish_arrival(struct jit *jit, const struct site *site)
{
    struct cached_block *target = site->block ? block_map_find(site->block->block->map, site->target) : NULL;

    if (target)
        link_after_call(jit, site->block, site->jump_end);
    return (struct jit_result){ JIT_ARRIVED, .block = target };
}

/* Brings the guest's state, the counts and the clock up to the site at which a run has stopped. */
static struct jit_result finish(struct jit *jit, const struct code_run *run)
{
    const struct site *site = run->site;
    struct stopped_code stop = { site, jit->room_for_ops, run->cpu, run->values };

    /* A device's site is reached often, and needs the operations only for flags. */
    if (site->kind == SITE_STOP ||
        (site->kind == SITE_DEVICE && site->place_count > 0 && site->places[0].kind == PLACE_PENDING_FLAG))
        stop.ops = block_ops(&site->block->block->code, jit->room_for_ops);
    if (!site->has_base_pinning)
        recovery_write_state(&stop);

    if (site->kind == SITE_NO_CODE) {
        struct cached_block *target = (struct cached_block *)(uintptr_t)run->target;
        run->cpu->location = target->code.location;
        return (struct jit_result){ JIT_ARRIVED, .block = target };
    }
    if (site->kind == SITE_ARRIVAL || site->kind == SITE_EXIT) {
        run->cpu->location = site->target_is_computed ? run->target : site->target;
        return site->kind == SITE_EXIT ? finish_exit(jit, site) : finish_arrival(jit, site);
    }

    struct cached_block *block = site->block->block;
    depart(jit, site->block);
    if (site->kind == SITE_DEVICE && block_timed(block)) /* The block will begin its trace record again. */
        run->cpu->trace -= block_timed(block)->record_size;
    if (site->kind == SITE_BUDGET || site->kind == SITE_DEVICE)
        return (struct jit_result){ .ending = JIT_TOO_LATE, .block = block };
    return (struct jit_result){ JIT_STOPPED, block, block_stopped_by(&stop.ops[site->ref]) };
}

/*
 * Makes the call of an inlined block in which a run has stopped (see cpu/jit/plan/inlining.h). The tracker must see the
 * clock as it was at the call, so what has been spent since is taken off for that moment.
 */
static void make_deferred_call(struct jit *jit, const struct code_run *run)
{
    const struct site *site = run->site;
    const struct deferred_call *call = site->block->deferred;
    struct cost now = jit->clock->now;

    jit->clock->now =
        cost_subtract(now, site->kind == SITE_EXIT ? region_spent_at_exit(site->block, site->way) : call->spent);
    tracker_call(jit->shared.tracker, run->stack, run->cpu, call->arc, call->caller->block->code.next_location);
    jit->clock->now = now;
}

struct jit_result jit_run(struct jit *jit, struct cpu *cpu, struct shadow_stack *stack, struct cached_block *block,
                          struct cost deadline)
{
    const uint32_t longest_budget = TRACKER_LONGEST_STRETCH; /* Twice that still fits in a packed cost. */
    struct standard_model *standard = jit->shared.options.standard;
    struct tracker *tracker = jit->shared.tracker;
    /* Compiled code need not test the budget before its first block, so that test is made here. */
    struct cost first_end = cost_add(jit->clock->now, block_cost_bound(&block->code));

    if (first_end.cycles > deadline.cycles || first_end.instructions > deadline.instructions)
        return (struct jit_result){ .ending = JIT_TOO_LATE, .block = block };

    if (!block->entry)
        compile_entry(jit, block);

    struct cost budget = cost_subtract(deadline, jit->clock->now);
    budget = (struct cost){ MIN(budget.cycles, longest_budget), MIN(budget.instructions, longest_budget),
                            2 * longest_budget, 2 * longest_budget };

    /* The budget at any time is how far that time is from `budget_end`. */
    struct cost budget_end = cost_subtract(cost_add(jit->clock->now, budget), jit->budget_margin);
    struct code_run run = {
        .entry = block->entry,
        .cpu = cpu,
        .stack = stack,
        .budget_margin = jit->budget_margin,
        .budget = cost_pack(cost_subtract(budget_end, jit->clock->now)),
        .budget_at_charge = cost_pack(cost_subtract(budget_end, tracker->charged)),
        .uses = standard->lends_caches ? 0 : standard->parts.hierarchy.uses,
        .history = standard->parts.predictor.history,
    };
    /* With the low halves at their highest, taking the budget from this borrows nothing from the high ones. */
    standard->budget_end =
        (struct packed_cost){ { budget_end.cycles << 32 | UINT32_MAX, budget_end.instructions << 32 | UINT32_MAX } };
    cpu->shadow_stack_limit = stack->limit;
    cpu->memory_size = cpu->memory->is_sparse ? cpu->memory->size : cpu->memory->flat_size;

    stats_add(jit->shared.options.stats, COUNTER_RUNS_OF_COMPILED_CODE, 1);
    stats_enter(jit->shared.options.stats, PHASE_COMPILED_CODE);
    jit->backend->run(jit->backend_state, &run);
    stats_enter(jit->shared.options.stats, PHASE_INTERPRETING);
    jit->clock->now = cost_subtract(budget_end, cost_unpack(run.budget));
    tracker->charged = cost_subtract(budget_end, cost_unpack(run.budget_at_charge));
    if (block_probed(block) && !standard->lends_caches) {
        standard->parts.hierarchy.uses = run.uses;
        standard->parts.predictor.history = run.history;
    }

    struct jit_result result = finish(jit, &run);
    if (run.site->block && run.site->block->deferred)
        make_deferred_call(jit, &run);
    return result;
}

void jit_release_thread(struct jit *jit)
{
    jit->backend->release_thread(jit->backend_state);
}
