/*
 * Charges the kernel's work to the instruction that made the system call, and to the call stack that it was made in.
 * Few instructions and few stacks ever enter the kernel, so the costs are kept in short tables of their own, and
 * neither blocks nor compiled code know of them.
 */
#include "cpu/engine/state.h"

void engine_record_kernel_entry(struct engine *engine, const struct block *block, unsigned insn)
{
    engine->thread->kernel_entry = (struct kernel_entry){
        .insn = insn_count_of(block, insn, engine->guest->arch->address_mask),
        .node = engine->thread->stack.top->node,
    };
}

void engine_move_kernel_entries(struct engine *engine)
{
    ARRAY_FOR_EACH (thread, &engine->threads) {
        struct kernel_entry *entry = &(*thread)->kernel_entry;
        enum count_mode mode = engine_root_mode(engine, *thread);
        struct map copies = { 0 };

        if (entry->node && entry->node->root_mode != mode)
            entry->node =
                call_tree_transplant(&engine->tracker.tree, entry->node, (*thread)->stack.thread, mode, &copies);
        map_free(&copies);
    }
}

/* Moves the clock on by the kernel's cycles, and adds a span to the timeline for each time slot that they reach. */
static void advance_clock(struct engine *engine, const struct engine_thread *thread, uint64_t cycles)
{
    while (cycles > 0) {
        struct timeline_span span = engine_begin_span(engine, thread);

        span.node = thread->kernel_entry.node;
        span.cycles = MIN(cycles, timeline_left_in_slot(&engine->timeline, span.start));
        timeline_add(&engine->timeline, &span);
        engine->clock.kernel_cycles += span.cycles;
        cycles -= span.cycles;
    }
}

void engine_charge_kernel(struct engine *engine, const struct engine_thread *thread, const struct kernel_cost *cost)
{
    const struct kernel_entry *entry = &thread->kernel_entry;

    advance_clock(engine, thread, cost->counts[KERNEL_CYCLES]);
    engine->context_switches += cost->counts[KERNEL_CONTEXT_SWITCHES];
    if (!entry->node || entry->node->count_mode != COUNTING_ON)
        return;
    call_tree_charge_kernel(&engine->tracker.tree, entry->node, cost);
    /* No block holds the kernel's costs, so they go straight into the table that outlives blocks. */
    insn_counts_charge_kernel(&engine->freed_counts, &entry->insn, engine->guest->timing != LEVEL_FAST, cost);
}
