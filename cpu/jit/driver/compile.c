/* Decides when a block is compiled and by which thread, and installs the code. */
#include "cpu/jit/driver/compile.h"

#include "cpu/interp/step_store.h"
#include "cpu/jit/driver/jit.h"
#include "cpu/jit/driver/links.h"
#include "cpu/jit/driver/queue.h"
#include "cpu/jit/plan/graph.h"
#include "cpu/jit/plan/liveness.h"
#include "cpu/jit/plan/selection.h"

enum {
    BYTES_BETWEEN_TRIMS = 512 << 10, /* The code that is emitted between two calls of code_trim_view. */
    INSNS_BEFORE_WORKER = 4096,      /* A program that compiles fewer instructions ends before a worker would pay. */
};

/* How often a block has run when it gets each treatment. Interpreting it 64 times costs about what compiling does. */
enum {
    RUNS_BEFORE_COMPILING = 64, /* With no worker, the engine compiles it. */
    RUNS_BEFORE_QUEUEING = 32,  /* With a worker, it joins the queue. */
    RUNS_IN_QUEUE = 160,        /* The engine takes it back and compiles it, unless the worker has begun. */
    RUNS_BEFORE_WAITING = 4096, /* The engine waits for the worker to finish it. */
};

/* Takes in the links and tables that come with new code, and leaves `emitted` empty. */
static void accept_emitted(struct jit *jit, struct emitted *emitted, enum code_part part)
{
    ARRAY_FOR_EACH (link, &emitted->links)
        link_add(jit, *link);
    for (unsigned area = 0; area < AREA_COUNT; area++)
        ARRAY_MOVE_ALL(&jit->accesses[part][area], &emitted->accesses[area]);
    ARRAY_MOVE_ALL(&jit->counters, &emitted->counters);
    ARRAY_MOVE_ALL(&jit->caches, &emitted->caches);

    stats_add(jit->shared.options.stats, COUNTER_MAIN_BYTES, emitted->main_bytes);
    stats_add(jit->shared.options.stats, COUNTER_SIDE_BYTES, emitted->side_bytes);
    size_t code_size = jit->code_size + emitted->main_bytes + emitted->side_bytes;
    if (code_size / BYTES_BETWEEN_TRIMS != jit->code_size / BYTES_BETWEEN_TRIMS) {
        code_trim_view(&jit->shared.parts[ENGINE_PART]);
        code_trim_view(&jit->shared.parts[WORKER_PART]);
    }
    jit->code_size = code_size;
    jit->is_full |= emitted->is_code_memory_full || code_is_full(&jit->shared.parts[ENGINE_PART]);
    ARRAY_FREE(&emitted->links);
    *emitted = (struct emitted){ 0 };
}

void compile_accept_late_code(struct jit *jit)
{
    accept_emitted(jit, &jit->shared.late_code, ENGINE_PART);
}

void compile_entry(struct jit *jit, struct cached_block *block)
{
    block->entry = jit->backend->emit_entry(jit->backend_state, block->compiled->newest);
    links_aim(jit, block);
    compile_accept_late_code(jit);
}

/* Makes the budget's margin enough for a block. A pending cost may be negative, so the comparisons are signed. */
static void widen_margin(struct cost *margin, const struct region_block *block)
{
    struct cost needed = cost_add(block->pending_cost, block_cost_bound(&block->block->code));

    margin->cycles = MAX((int64_t)margin->cycles, (int64_t)needed.cycles);
    margin->instructions = MAX((int64_t)margin->instructions, (int64_t)needed.instructions);
}

/* Makes a copy the one that other regions lead to. Older copies stay valid, for use within their own regions. */
static void take_over(struct jit *jit, struct region_block *copy)
{
    struct cached_block *block = copy->block;

    block->compiled->newest = copy;
    block->has_code = true;
    block->is_queued = false;
    steps_drop(block);
    /* Links need an entry at once. Without them, a copy that has no entry gets one when the engine first enters it. */
    block->entry =
        block->compiled->links ? jit->backend->emit_entry(jit->backend_state, copy) : copy->entry_from_outside;
    links_aim(jit, block);
}

static void install(struct jit *jit, struct compile_job *job)
{
    struct region *region = *ARRAY_PUSH(&jit->regions) = job->region;

    /* job_emit gave the region the emitting thread's arena. From now on only the engine's thread adds to it. */
    region->store = jit_store(jit);
    region->job = NULL;
    for (struct region_block *copy = region->blocks; copy < region->blocks + region->block_count; copy++) {
        widen_margin(&jit->budget_margin, copy);
        if (!copy->deferred)
            take_over(jit, copy);
        copy->plan = NULL;
    }
    accept_emitted(jit, &job->emitted, job->part);
    compile_accept_late_code(jit);
    jit->has_replaced_code |= region->generation > 0;
    arena_free(&region->scratch);
}

static void emit_and_install(struct jit *jit, struct compile_job *job)
{
    job_emit(job, jit, ENGINE_PART);
    install(jit, job);
}

void jit_install_finished(struct jit *jit)
{
    struct list jobs = { 0 };

    queue_take_finished(jit->queue, &jobs);
    if (!jobs.first)
        return;

    enum stats_phase phase = stats_enter(jit->shared.options.stats, PHASE_COMPILING);
    jit->backend->synchronize();
    for (struct list_link *link; (link = list_take_first(&jobs));)
        install(jit, CONTAINER_OF(link, struct compile_job, link));
    stats_enter(jit->shared.options.stats, phase);
}

void compile_finish(struct jit *jit, struct region *region)
{
    if (queue_withdraw(jit->queue, region->job))
        emit_and_install(jit, region->job);
    jit_install_finished(jit);
    while (region->job) {
        queue_wait(jit->queue);
        jit_install_finished(jit);
    }
}

void jit_finish_compiling(struct jit *jit)
{
    for (struct compile_job *job; (job = queue_withdraw_any(jit->queue));)
        emit_and_install(jit, job);
    queue_wait(jit->queue);
    jit_install_finished(jit);
}

/* Only a region that replaces another inlines calls, since only that has proved hot enough to repay the larger code. */
void compile_region(struct jit *jit, const struct block_list *blocks, unsigned generation)
{
    inlined_list inlined = generation > 0 ? inlining_choose(jit->shared.arch, blocks) : (inlined_list){ 0 };
    struct region *region = region_create(jit_store(jit), blocks, &inlined);
    struct compile_job *job = region->job = ARENA_NEW(&region->scratch, struct compile_job, 1);

    /* Each inlined call is counted by its callee's entry, which is the one copy whose parent is the caller. */
    ARRAY_FOR_EACH (copy, &inlined)
        stats_add(jit->shared.options.stats, COUNTER_CALLS_INLINED, copy->parent == copy->caller);
    ARRAY_FREE(&inlined);
    stats_add(jit->shared.options.stats, COUNTER_REGIONS, 1);
    stats_add(jit->shared.options.stats, COUNTER_INSNS_COMPILED, region->insn_count);
    jit->insn_count += region->insn_count;
    job->region = region;
    region->generation = generation;
    liveness_plan(region, jit->shared.arch, jit->shared.options.exact_flags);

    if (jit->shared.options.may_use_thread && !jit->has_tried_worker && jit->insn_count >= INSNS_BEFORE_WORKER) {
        jit->has_tried_worker = true;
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

/* If the worker has begun the region of a queued block, interpreting a little longer is mostly quicker than waiting. */
void jit_compile(struct jit *jit, struct cached_block *block)
{
    struct block_list blocks = { 0 };

    if (block->is_queued) {
        /* A queued block joins no further region, so the first of its copies is the one in the queue. */
        struct region *region = block->compiled->copies->region;
        if (block_heat(block) >= RUNS_BEFORE_WAITING)
            compile_finish(jit, region);
        else if (queue_withdraw(jit->queue, region->job))
            emit_and_install(jit, region->job);
        return;
    }
    *ARRAY_PUSH(&blocks) = block;
    region_select(jit_store(jit), &blocks, false);
    compile_region(jit, &blocks, 0);
    ARRAY_FREE(&blocks);
}

struct jit_thresholds jit_thresholds(const struct jit *jit)
{
    return (struct jit_thresholds){
        .heat = jit->has_worker ? RUNS_BEFORE_QUEUEING : RUNS_BEFORE_COMPILING,
        .queued_heat = RUNS_IN_QUEUE,
    };
}
