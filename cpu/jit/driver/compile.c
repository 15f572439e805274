#include "cpu/jit/driver/compile.h"

#include "cpu/interp/step_store.h"
#include "cpu/jit/driver/links.h"
#include "cpu/jit/driver/queue.h"
#include "cpu/jit/plan/liveness.h"
#include "cpu/jit/x86/abi/host.h"

enum {
    BYTES_BETWEEN_TRIMS = 512 << 10,
    INSNS_BEFORE_WORKER = 4096, /* A program that compiles fewer is done before a thread would pay. */
};

/* How often a block has run when it gets each treatment. Interpreting it 64 times costs about what compiling does. */
enum {
    RUNS_BEFORE_COMPILING = 64,
    RUNS_BEFORE_QUEUEING = 32,
    RUNS_IN_QUEUE = 160,
    RUNS_BEFORE_WAITING = 4096,
};

/* Takes in the links and tables that come with new code, and leaves `emitted` empty. */
static void accept(struct jit *jit, struct emitted *emitted, enum code_part part)
{
    ARRAY_FOR_EACH (link, &emitted->links)
        link_add(jit, *link);
    for (unsigned area = 0; area < AREA_COUNT; area++)
        ARRAY_MOVE_ALL(&jit->accesses[part][area], &emitted->accesses[area]);
    ARRAY_MOVE_ALL(&jit->tallies, &emitted->tallies);
    ARRAY_MOVE_ALL(&jit->caches, &emitted->caches);

    stats_add(jit->options.stats, COUNTER_MAIN_BYTES, emitted->main_bytes);
    stats_add(jit->options.stats, COUNTER_SIDE_BYTES, emitted->side_bytes);
    size_t code_size = jit->code_size + emitted->main_bytes + emitted->side_bytes;
    if (code_size / BYTES_BETWEEN_TRIMS != jit->code_size / BYTES_BETWEEN_TRIMS)
        code_trim_views(jit->reservation);
    jit->code_size = code_size;
    jit->is_full |= emitted->has_filled_memory || code_is_full(&jit->emitter->code);
    ARRAY_FREE(&emitted->links);
    *emitted = (struct emitted){ 0 };
}

void compile_accept_late_code(struct jit *jit)
{
    accept(jit, &jit->late_code, ENGINE_PART);
}

void compile_entry(struct jit *jit, struct cached_block *block)
{
    block->entry = emit_late_entry(jit->emitter, block->compiled->newest);
    links_aim(jit, block);
    compile_accept_late_code(jit);
}

static void widen_slack(struct cost *slack, const struct region_block *block)
{
    struct cost needed = cost_add(block->owed, block_cost_bound(&block->block->code));

    slack->cycles = MAX((int64_t)slack->cycles, (int64_t)needed.cycles);
    slack->instructions = MAX((int64_t)slack->instructions, (int64_t)needed.instructions);
}

/* Older code for the block stays valid, but nothing outside its own region leads there any more. */
static void take_over(struct jit *jit, struct region_block *copy)
{
    struct cached_block *block = copy->block;

    block->compiled->newest = copy;
    block->has_code = true;
    block->is_queued = false;
    steps_drop(block);
    block->entry = block->compiled->links ? emit_late_entry(jit->emitter, copy) : copy->entry_from_outside;
    links_aim(jit, block);
}

static void install(struct jit *jit, struct compile_job *job)
{
    struct region *region = *ARRAY_PUSH(&jit->regions) = job->region;

    region->store = &jit->emitter->store;
    region->job = NULL;
    for (struct region_block *copy = region->blocks; copy < region->blocks + region->block_count; copy++) {
        widen_slack(&jit->context->slack, copy);
        if (!copy->deferred)
            take_over(jit, copy);
        copy->plan = NULL;
    }
    accept(jit, &job->emitted, job->part);
    compile_accept_late_code(jit);
    jit->has_replaced_code |= region->generation > 0;
    arena_free(&region->scratch);
}

static void emit_and_install(struct jit *jit, struct compile_job *job)
{
    job_emit(job, jit->emitter, ENGINE_PART);
    install(jit, job);
}

void jit_install_finished(struct jit *jit)
{
    struct list jobs = { 0 };

    queue_take_finished(jit->queue, &jobs);
    if (!jobs.first)
        return;

    enum stats_phase phase = stats_enter(jit->options.stats, PHASE_COMPILING);
    host_serialize();
    for (struct list_link *link; (link = list_take_first(&jobs));)
        install(jit, CONTAINER_OF(link, struct compile_job, link));
    stats_enter(jit->options.stats, phase);
}

void compile_finish(struct jit *jit, struct region *region)
{
    if (queue_withdraw(jit->queue, region->job))
        emit_and_install(jit, region->job);
    for (jit_install_finished(jit); region->job; jit_install_finished(jit))
        queue_wait(jit->queue);
}

void jit_finish_compiling(struct jit *jit)
{
    for (struct compile_job *job; (job = queue_withdraw_any(jit->queue));)
        emit_and_install(jit, job);
    queue_wait(jit->queue);
    jit_install_finished(jit);
}

void compile_region(struct jit *jit, const struct block_list *blocks, unsigned generation)
{
    inlined_list inlined = generation > 0 ? inlining_choose(jit->arch, blocks) : (inlined_list){ 0 };
    struct region *region = region_create(&jit->emitter->store, blocks, &inlined);
    struct compile_job *job = region->job = ARENA_NEW(&region->scratch, struct compile_job, 1);

    ARRAY_FOR_EACH (copy, &inlined)
        stats_add(jit->options.stats, COUNTER_CALLS_INLINED, copy->parent == copy->caller);
    ARRAY_FREE(&inlined);
    stats_add(jit->options.stats, COUNTER_REGIONS, 1);
    stats_add(jit->options.stats, COUNTER_INSNS_COMPILED, region->insn_count);
    jit->insn_count += region->insn_count;
    job->region = region;
    region->generation = generation;
    liveness_plan(region, jit->arch, jit->options.exact_flags);

    if (jit->options.may_use_thread && jit->insn_count >= INSNS_BEFORE_WORKER) {
        jit->options.may_use_thread = false;
        jit->has_worker = queue_start_worker(jit->queue);
    }
    if (!jit->has_worker) {
        emit_and_install(jit, job);
        return;
    }
    ARRAY_FOR_EACH (block, blocks)
        (*block)->is_queued = true;
    queue_add(jit->queue, job);
}

/* The worker may be half done with a region that the engine wants, and then interpreting is mostly quicker. */
void jit_compile(struct jit *jit, struct cached_block *block)
{
    struct block_list blocks = { 0 };

    if (block->is_queued) {
        struct region *region = block->compiled->copies->region;
        if (block_heat(block) >= RUNS_BEFORE_WAITING)
            compile_finish(jit, region);
        else if (queue_withdraw(jit->queue, region->job))
            emit_and_install(jit, region->job);
        return;
    }
    *ARRAY_PUSH(&blocks) = block;
    region_select(&jit->emitter->store, &blocks, false);
    compile_region(jit, &blocks, 0);
    ARRAY_FREE(&blocks);
}

struct jit_thresholds jit_thresholds(const struct jit *jit)
{
    return (struct jit_thresholds){ jit->has_worker ? RUNS_BEFORE_QUEUEING : RUNS_BEFORE_COMPILING, RUNS_IN_QUEUE };
}
