/* The translator's observer, which passes each instruction and block on to the levels of timing. */
#include "cpu/timing/levels/block_timer.h"

#include "cpu/timing/levels/fast.h"
#include "cpu/timing/levels/probes.h"
#include "cpu/timing/pipeline/plan.h"
#include "support/base/alloc.h"

struct block_timer {
    const struct guest *guest;
    struct lift_observer observer;
    bool has_ideal_memory;

    /* The block that is being lifted. */
    enum timing_level level;
    struct arena *arena;
    struct timing_insn insns[BLOCK_MAX_INSNS];
    struct schedule_hints hints;
    union block_timing result;
    struct timing_planner planner;
};

static void add_insn(void *context, const struct lifter *l, const struct block_insn *insn)
{
    struct block_timer *timer = context;
    const struct arch *arch = timer->guest->arch;
    const struct ir_builder *ir = l->ir;
    struct timing_insn *timing = &timer->insns[ir->insn];
    /* Bit 0 of a location, where it is not part of the address. */
    bool is_thumb = l->location & ~arch->address_mask & 1;

    *timing = (struct timing_insn){
        .timing_class = l->timing_class,
        .usage = ir->usage,
        .is_wide_thumb = is_thumb && insn->size == 4,
    };
    for (unsigned i = 0; i < MIN(ir->read_count, IR_MAX_READS); i++)
        timing->register_reads += arch_is_register(arch, ir->reads[i].slot);
    if (timer->level != LEVEL_DETAILED)
        return;
    if (ir->insn == 0)
        plan_begin(&timer->planner);
    plan_insn(&timer->planner, timer->guest, ir, timing);
}

static void add_block(void *context, struct block *block, struct ir_builder *ir)
{
    struct block_timer *timer = context;

    timing_schedule(timer->guest->core, timer->insns, block);
    block_sum_causes(block);
    if (timer->level == LEVEL_STANDARD) {
        struct lifted_block lifted = { block, ir, timer->insns, &timer->hints };
        timer->result.probed = probes_plan(timer->guest, lifted, timer->has_ideal_memory, timer->arena);
    } else if (timer->level == LEVEL_DETAILED) {
        timer->result.timed = plan_finish(&timer->planner, timer->guest, block, timer->insns, ir);
    }
}

struct block_timer *block_timer_create(const struct guest *guest, struct translator *translator, bool has_ideal_memory)
{
    struct block_timer *timer = NEW(struct block_timer);
    struct lift_observer *observer = &timer->observer;

    timer->guest = guest;
    timer->has_ideal_memory = has_ideal_memory;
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
    free(timer);
}

void block_timer_begin(struct block_timer *timer, enum timing_level level, struct arena *arena)
{
    timer->level = level;
    timer->arena = arena;
    timer->result = (union block_timing){ NULL };
    timer->observer.traces = level == LEVEL_DETAILED;
}

union block_timing block_timer_result(const struct block_timer *timer)
{
    return timer->result;
}
