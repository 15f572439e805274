/* The translator's observer, which passes each instruction and block on to the levels of timing. */
#include "cpu/timing/levels/block_timer.h"

#include "cpu/timing/cortex_m/pipeline.h"
#include "cpu/timing/levels/probes.h"
#include "cpu/timing/pipeline/cracking.h"
#include "cpu/timing/schedule/schedule.h"
#include "support/base/alloc.h"

struct block_timer {
    const struct guest *guest;
    struct lift_observer observer;
    struct block_scheduler *scheduler;
    struct cost_book book;
    bool has_ideal_memory;
    bool has_m_pipeline; /* Its detailed blocks need no probes, since it looks in the caches itself. */

    /* The block that is being lifted. */
    enum timing_level level;
    struct arena *arena;
    struct block_description description;
    struct schedule_hints hints;
    union block_timing result;
    struct timing_planner planner;
};

static void add_insn(void *context, const struct lifter *l, const struct block_insn *insn)
{
    struct block_timer *timer = context;

    description_add_insn(&timer->description, l, insn);
    if (timer->level == LEVEL_DETAILED)
        plan_insn(&timer->planner, &timer->description, l->ir);
}

static void mark_accesses(struct block *block, const struct ir_builder *ir)
{
    for (const struct ir_op *op = ir->ops + 1; op < ir->ops + ir->count; op++) {
        if (op->opcode == IR_LOAD)
            block->insns[op->insn].loads = true;
        else if (op->opcode == IR_STORE)
            block->insns[op->insn].stores = true;
    }
}

static void add_block(void *context, struct block *block, struct ir_builder *ir)
{
    struct block_timer *timer = context;
    struct schedule_hints *hints = timer->level == LEVEL_STANDARD ? &timer->hints : NULL;

    description_finish(&timer->description, block);
    schedule_block(timer->scheduler, &timer->description, ir, block, hints);
    if (timer->guest->core->parts.fetch_queue)
        m_adjust_static_exit(timer->guest->core, block);
    block_sum_causes(block);
    mark_accesses(block, ir);
    if (timer->level == LEVEL_FAST)
        return;

    struct lifted_block lifted = { block, ir, timer->description.timings, hints };
    bool is_for_m_pipeline = timer->level == LEVEL_DETAILED && timer->has_m_pipeline;
    struct probed_block *probed =
        probes_plan(timer->guest, lifted, timer->has_ideal_memory || is_for_m_pipeline, timer->arena);
    if (timer->level == LEVEL_STANDARD) {
        timer->result.standard = probed;
    } else {
        struct detailed_timing both = { probed, plan_finish(&timer->planner, &timer->description, block, ir) };
        if (timer->guest->core->is_out_of_order)
            crack_block(timer->guest->core, both.timed);
        if (is_for_m_pipeline)
            m_plan_block(both.timed, &timer->description, block, ir);
        timer->result.detailed = arena_copy(timer->arena, &both, sizeof both);
    }
}

struct block_timer *block_timer_create(const struct guest *guest, struct translator *translator,
                                       const struct hierarchy *hierarchy)
{
    struct block_timer *timer = NEW(struct block_timer);
    struct lift_observer *observer = &timer->observer;

    timer->guest = guest;
    timer->book.core = guest->core;
    timer->has_ideal_memory = hierarchy_is_ideal(hierarchy);
    timer->has_m_pipeline = m_pipeline_suits(guest->core, hierarchy);
    timer->scheduler = schedule_create(guest, translator, &timer->book);
    description_init(&timer->description, guest, &timer->book);
    *observer = (struct lift_observer){ .insn_lifted = add_insn, .block_lifted = add_block, .context = timer };
    if (guest->timing == LEVEL_DETAILED) {
        for (enum timing_class timing_class = 0; timing_class < TIMING_CLASS_COUNT; timing_class++)
            observer->traces_operands[timing_class] = plan_wants_operands(guest->core, timing_class);
    }
    translator_set_observer(translator, observer);
    return timer;
}

void block_timer_destroy(struct block_timer *timer)
{
    schedule_destroy(timer->scheduler);
    cost_book_free(&timer->book);
    free(timer);
}

void block_timer_begin(struct block_timer *timer, enum timing_level level, struct arena *arena)
{
    timer->level = level;
    timer->arena = arena;
    timer->result = (union block_timing){ 0 };
    timer->observer.traces = level == LEVEL_DETAILED;
}

union block_timing block_timer_result(const struct block_timer *timer)
{
    return timer->result;
}
