/*
 * The engine's dealings with the levels of timing beyond the static schedule.
 *
 * Detailed timing is spent only on what is counted. All other code runs under standard timing, which keeps the caches
 * and the predictor warm at a fraction of the cost.
 */
#include "cpu/engine/state.h"
#include "cpu/timing/core/core.h"

enum {
    /* The call tree's packed costs are widened only between slices, so no slice may be long enough to fill one. */
    LONGEST_SLICE = 1 << 23,
    /* Stalls may make a slice far longer than was meant. This bounds how late they can make a timer. */
    LONGEST_SLICE_WITH_STALLS = 1 << 20,
    SHORTEST_DIVIDED_SLICE = 1 << 17,
    NO_SLOWDOWN = 16, /* The engine's `slowdown` is in sixteenths. */
};

static bool has_stalls(const struct engine *engine)
{
    return engine->guest->timing != LEVEL_FAST;
}

static void set_counting(struct engine *engine)
{
    engine->standard.charger.is_counting = engine->options.profile && engine->count_mode == COUNTING_ON;
}

uint32_t engine_node_id(const struct engine *engine, const struct engine_thread *thread)
{
    return engine->options.profile ? thread->stack.top->node->id : 0;
}

void engine_start_timing(struct engine *engine)
{
    const struct core *core = engine->guest->core;

    engine->slowdown = NO_SLOWDOWN;
    if (has_stalls(engine)) {
        standard_init(&engine->standard, engine->guest, engine->cpu, engine->options.board, &engine->tracker);
        set_counting(engine);
    }
    if (engine->guest->timing == LEVEL_DETAILED) {
        engine->detailed = timing_model_create(core, &engine->standard);
        timing_model_switch_to(engine->detailed, engine_level_in(engine, engine->count_mode));
    }
    engine->block_timer = block_timer_create(engine->guest, engine->translator, &engine->standard.parts.hierarchy);
}

void engine_end_timing(struct engine *engine)
{
    block_timer_destroy(engine->block_timer);
    timing_model_destroy(engine->detailed);
    standard_free(&engine->standard);
}

enum timing_level engine_level_in(const struct engine *engine, enum count_mode mode)
{
    return engine->detailed && mode != COUNTING_ON ? LEVEL_STANDARD : engine->guest->timing;
}

unsigned engine_page_fault_cycles(const struct guest *guest)
{
    return guest->core->parts.kernel[WORK_PAGE_FAULT];
}

uint64_t engine_page_faults(const struct engine *engine)
{
    return engine->standard.parts.hierarchy.page_faults;
}

/* The static cycles of all that has run under standard timing, in a run whose own level is detailed. */
static uint64_t uncounted_cycles(const struct engine *engine)
{
    uint64_t unsettled = engine->count_mode != COUNTING_ON ? engine->clock.now.cycles - engine->mode_start : 0;

    return engine->uncounted_cycles + unsettled;
}

struct cost engine_clock(const struct engine *engine)
{
    struct cost now = engine->clock.now;

    if (engine->detailed)
        now.cycles = timing_model_cycles(engine->detailed) + uncounted_cycles(engine);
    now.cycles += engine->standard.charger.stalls.cycles + engine->clock.kernel_cycles +
                  engine_page_faults(engine) * engine_page_fault_cycles(engine->guest);
    return now;
}

static void restart_trace(struct engine *engine)
{
    engine->cpu->trace = timing_model_trace(engine->detailed);
    promises_end_paces(&engine->promises);
}

void engine_catch_up(struct engine *engine, unsigned insn_count)
{
    struct cpu *cpu = engine->cpu;

    if (!has_stalls(engine))
        return;

    enum stats_phase phase = stats_enter(engine->options.stats, PHASE_TIMING);
    if (engine_level_in(engine, engine->count_mode) == LEVEL_STANDARD) {
        standard_catch_up(&engine->standard);
    } else {
        timing_model_drain(engine->detailed, (struct trace_end){ cpu->trace, cpu->location, insn_count });
        restart_trace(engine);
    }
    engine->standard.charger.recently = (struct moment){ engine->clock.now.cycles, engine->clock.now.instructions };
    stats_enter(engine->options.stats, phase);
}

void engine_begin_record(struct engine *engine, const struct cached_block *block)
{
    engine->cpu->trace =
        trace_begin_record(engine->cpu->trace, block_timed(block), engine_node_id(engine, engine->thread));
}

void engine_begin_record_on_time(struct engine *engine, const struct cached_block *block)
{
    const uint64_t *record = engine->cpu->trace;

    if (!timing_model_marks_quickly(engine->detailed)) {
        engine_catch_up(engine, TRACE_WHOLE_BLOCK);
        engine_begin_record(engine, block);
        return;
    }
    engine_begin_record(engine, block);
    timing_model_mark(engine->detailed, record);
    data_tally_settle(&engine->standard.parts.data);
}

void engine_pass_trace(struct engine *engine, const struct cached_block *next)
{
    enum stats_phase phase = stats_enter(engine->options.stats, PHASE_TIMING);

    timing_model_pass(engine->detailed,
                      (struct trace_end){ engine->cpu->trace, next->code.location, TRACE_WHOLE_BLOCK });
    restart_trace(engine);
    stats_enter(engine->options.stats, phase);
}

void engine_change_count_mode(struct engine *engine, enum count_mode mode)
{
    /* Between runs there is nothing left to time, and the engine has no cpu. */
    if (engine->thread)
        engine_catch_up(engine, TRACE_WHOLE_BLOCK);
    if (engine_level_in(engine, mode) != engine_level_in(engine, engine->count_mode)) {
        timing_model_switch_to(engine->detailed, engine_level_in(engine, mode));
        engine->uncounted_cycles = uncounted_cycles(engine);
        engine->mode_start = engine->clock.now.cycles;
    }
    promises_cut_links(&engine->promises);
    engine->count_mode = mode;
    set_counting(engine);
}

/*
 * The interpreter and the JIT know only the static clock. So a slice gets only a fraction of the cycles that are left,
 * and a run nears its deadline in ever shorter slices. Each slice ends with timing's two threads waiting for
 * each other, so under an operating system those are fewer, and are sized by how the last one went.
 */
uint64_t engine_slice_length(const struct engine *engine, uint64_t cycles_left)
{
    if (!has_stalls(engine))
        return MIN(cycles_left, LONGEST_SLICE);
    if (engine->stops_on_time || engine->standard.parts.hierarchy.board.is_board)
        return MIN(cycles_left / hierarchy_slowdown(&engine->standard.parts.hierarchy), LONGEST_SLICE_WITH_STALLS);

    uint64_t expected = (uint128)cycles_left * NO_SLOWDOWN / engine->slowdown;
    return MIN(expected < SHORTEST_DIVIDED_SLICE ? expected + expected / 8 : expected - expected / 4,
               LONGEST_SLICE_WITH_STALLS);
}

void engine_note_slice(struct engine *engine, uint64_t static_cycles, uint64_t cycles)
{
    const uint64_t most_slowdown = 64 * NO_SLOWDOWN, telling_length = 4096;

    if (static_cycles >= telling_length)
        engine->slowdown = MIN(MAX(cycles * NO_SLOWDOWN / static_cycles, NO_SLOWDOWN), most_slowdown);
}

/* ---- Address spaces ---- */

void engine_time_space(struct engine *engine, struct engine_space *space)
{
    if (!has_stalls(engine) || engine->timed_space == space)
        return;
    engine->timed_space = space;
    hierarchy_enter_space(&engine->standard.parts.hierarchy, space->number, &space->touched);
    engine_set_data_map(engine, space, space->data);
}

void engine_set_data_map(struct engine *engine, struct engine_space *space, struct data_map map)
{
    space->data = map;
    if (engine->timed_space == space)
        engine->standard.parts.data.map = engine->options.profile ? map : (struct data_map){ 0 };
    engine_forget_data(engine, space);
}

void engine_forget_data(struct engine *engine, struct engine_space *space)
{
    if (engine->timed_space == space)
        data_tally_forget(&engine->standard.parts.data);
}

void engine_unmap_pages(struct engine *engine, struct engine_space *space, uint64_t start, uint64_t end)
{
    if (has_stalls(engine))
        hierarchy_unmap(&engine->standard.parts.hierarchy, space->number, &space->touched, start, end);
    engine_forget_data(engine, space);
}

bool engine_records_touches(const struct engine *engine)
{
    return has_stalls(engine);
}

void engine_visit_touches(const struct engine *engine, const struct engine_space *space, uint64_t start, uint64_t end,
                          void (*visit)(void *context, uint64_t start, uint64_t end), void *context)
{
    struct touch_search search = { start, end, engine->guest->core->parts.dtlb.page, visit, context };

    touched_pages_visit(&space->touched, &search);
}

void engine_move_pages(struct engine *engine, struct engine_space *space, uint64_t from, uint64_t to, uint64_t size)
{
    uint64_t page_size = engine->guest->core->parts.dtlb.page;

    touched_pages_copy(&space->touched, from / page_size, to / page_size, howmany(size, page_size));
    engine_unmap_pages(engine, space, from, from + size);
}
