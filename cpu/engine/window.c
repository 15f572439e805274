/*
 * Ends a run at the edge of a window. Compiled code knows neither the true clock nor the awaited code, and need not:
 * a block's first run always starts in the engine's loop, and the last cycles before a pause are interpreted.
 */
#include "cpu/engine/window.h"

#include "cpu/engine/state.h"

enum {
    /* In cycles. A slice runs on to a point of preemption, and this leaves room for that. */
    NEAR_PAUSE = 1 << 19,
    WORST_MISS = 512, /* The most true cycles that misses are taken to add to a static one. */
};

void engine_await_code(struct engine *engine, struct awaited_code awaited)
{
    engine->awaited = awaited;
}

bool engine_is_awaiting_code(const struct engine *engine)
{
    return engine->awaited.find != NULL;
}

uint64_t engine_elapsed_cycles(const struct engine *engine)
{
    return engine_clock(engine).cycles + engine->clock.idle_cycles;
}

void engine_pause_at_cycle(struct engine *engine, uint64_t cycle)
{
    engine->pause_cycle = cycle;
}

uint64_t engine_cycles_to_pause(const struct engine *engine)
{
    if (engine->pause_cycle == CYCLE_NEVER)
        return CYCLE_NEVER;
    return engine->pause_cycle - MIN(engine->pause_cycle, engine_elapsed_cycles(engine));
}

/* A loop may touch a new page in each of its static cycles, and no earlier slice would have warned of that. */
uint64_t engine_approach_pause(struct engine *engine, uint64_t cycles)
{
    uint64_t left = engine_cycles_to_pause(engine);
    unsigned worst_stall =
        engine->guest->timing == LEVEL_FAST ? 1 : WORST_MISS + engine_page_fault_cycles(engine->guest);

    engine->is_near_pause = left <= NEAR_PAUSE;
    return engine->is_near_pause ? cycles : MIN(cycles, left / (1 + worst_stall));
}

unsigned engine_find_edge(struct engine *engine, const struct cached_block *block)
{
    if (engine->is_near_pause) {
        engine_catch_up(engine, TRACE_WHOLE_BLOCK);
        return engine_cycles_to_pause(engine) == 0 ? 0 : EDGE_NOT_HERE;
    }
    if (block_heat(block) > 0)
        return EDGE_NOT_HERE;

    unsigned edge = engine->awaited.find(engine->awaited.context, &block->code);
    if (edge == 0)
        engine->awaited = (struct awaited_code){ 0 };
    return edge;
}

void engine_instrument_all(struct engine *engine, bool is_instrumented)
{
    if (!engine->options.profile)
        return;
    engine->options.starts_uninstrumented = !is_instrumented;
    ARRAY_FOR_EACH (space, &engine->spaces)
        (*space)->is_instrumented = is_instrumented;
    engine_move_kernel_entries(engine);
}

void engine_open_window(struct engine *engine)
{
    if (!engine->options.profile)
        return;
    engine_move_kernel_entries(engine);
    engine_clear_counts(engine);
    engine->timeline.doublings = 0;
}

void engine_count_entry(struct engine *engine, struct engine_thread *thread)
{
    struct shadow_stack *stack = &thread->stack;

    if (!engine->options.profile)
        return;
    tracker_change_root(&engine->tracker, stack, stack->thread, engine_root_mode(engine, thread));
    stack->top->node->entries++;
}
