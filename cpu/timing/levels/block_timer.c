/* The translator's observer, which passes each instruction and block on to the levels of timing. */
#include "cpu/timing/levels/block_timer.h"

#include "cpu/timing/levels/fast.h"
#include "support/base/alloc.h"

struct block_timer {
    const struct guest *guest;
    struct lift_observer observer;
    struct timing_insn insns[BLOCK_MAX_INSNS]; /* Of the block that is being lifted. */
    struct timed_block *plan;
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
    if (!timer->guest->has_detailed_timing)
        return;
    if (ir->insn == 0)
        plan_begin(&timer->planner);
    plan_insn(&timer->planner, timer->guest, ir, timing);
}

static void add_block(void *context, struct block *block, struct ir_builder *ir)
{
    struct block_timer *timer = context;

    timing_schedule(timer->guest->core, timer->insns, block);
    if (timer->guest->has_detailed_timing)
        timer->plan = plan_finish(&timer->planner, timer->guest, block, timer->insns, ir);
}

struct block_timer *block_timer_create(const struct guest *guest, struct translator *translator)
{
    struct block_timer *timer = NEW(struct block_timer);
    struct lift_observer *observer = &timer->observer;

    timer->guest = guest;
    *observer = (struct lift_observer){ .insn_lifted = add_insn, .block_lifted = add_block, .context = timer };
    if (guest->has_detailed_timing) {
        observer->traces_addresses = true;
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

struct timed_block *block_timer_take_plan(struct block_timer *timer)
{
    struct timed_block *plan = timer->plan;

    timer->plan = NULL;
    return plan;
}
