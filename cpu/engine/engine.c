/* Makes and ends an engine, its address spaces and its threads, and passes on what the platform tells it about them. */
#include "cpu/engine/state.h"

#include "cpu/lift/translator.h"
#include "support/base/alloc.h"

struct engine *engine_create(const struct guest *guest, const struct engine_options *options)
{
    struct engine *engine = NEW(struct engine);

    engine->guest = guest;
    engine->options = *options;
    engine->options.kind = options->on_retire || options->debugger ? ENGINE_INTERP : options->kind;
    engine->translator = translator_create(guest);
    engine->deadline.instructions = options->max_instructions ? options->max_instructions : UINT64_MAX;
    engine->pause_cycle = CYCLE_NEVER;
    tracker_init(&engine->tracker, guest->arch, &engine->clock, options->profile,
                 (struct call_tree_options){
                     .max_nodes = options->max_stacks,
                     .timing = guest->timing,
                     .page_fault_cycles = engine_page_fault_cycles(guest),
                     .selection = options->only,
                     .families = options->families,
                 });
    engine->tracker.fold_tree = engine_fold_tree;
    engine->tracker.owner = engine;
    engine->tracker.has_contexts = guest->model != NULL;
    engine->tracker.first_exception_return = guest->model ? guest_system_isa(guest)->first_exception_return : 0;
    interp_init(&engine->interp, guest->arch, &engine->standard);
    engine->cpu = &engine->interp.frame.cpu;
    engine_start_timing(engine);

    /*
     * A run may have to stop at any block, and not only at a point of preemption: for the limit on instructions, or
     * for firmware's interrupts.
     */
    bool may_stop_anywhere = options->max_instructions != 0 || guest->model;
    engine->attends_to_every_block = may_stop_anywhere || options->on_retire || options->debugger;

    struct jit_options choices = {
        .checks_every_block = may_stop_anywhere,
        /* ENGINE_JIT wants each block's code at once, and a watcher is called on whichever thread emits. */
        .may_use_thread = options->kind == ENGINE_AUTO && !options->watcher,
        /* In firmware an exception may come anywhere, and saves the condition flags. */
        .exact_flags = guest->model ? EXACT_EVERYWHERE : EXACT_AT_EVENTS,
        .max_code_kib = options->max_code_kib,
        .has_probes = guest->timing != LEVEL_FAST,
        .standard = &engine->standard,
        .cpu = engine->cpu,
        .devices = { promises_link, engine },
        .watcher = options->watcher,
        .stats = options->stats,
    };
    if (engine->options.kind != ENGINE_INTERP && !memory_needs_subpages(&engine->why_no_jit))
        engine->jit = jit_create(guest->arch, &engine->clock, &engine->tracker, choices, &engine->why_no_jit);
    return engine;
}

static void free_space(struct engine_space *space)
{
    engine_clear_stops(space);
    ARRAY_FREE(&space->device_insns);
    range_map_free(&space->texts.shared);
    touched_pages_free(&space->touched);
    parking_free(&space->parking);
    free(space);
}

void engine_destroy(struct engine *engine)
{
    if (!engine)
        return;
    jit_destroy(engine->jit);
    engine_end_timing(engine);
    while (engine->threads.count > 0)
        engine_end_thread(engine, engine->threads.items[engine->threads.count - 1]);
    ARRAY_FOR_EACH (space, &engine->spaces)
        free_space(*space);
    text_cache_free(&engine->texts);
    ARRAY_FREE(&engine->threads);
    ARRAY_FREE(&engine->spaces);
    ARRAY_FREE(&engine->promises.links);
    insn_counts_free(&engine->freed_counts);
    insn_counts_free(&engine->all_counts);
    timeline_clear(&engine->timeline);
    interp_free(&engine->interp);
    tracker_free(&engine->tracker);
    translator_destroy(engine->translator);
    free(engine);
}

const char *engine_why_no_jit(const struct engine *engine)
{
    return engine->jit || engine->options.kind == ENGINE_INTERP ? NULL : engine->why_no_jit.message;
}

struct engine_space *engine_add_space(struct engine *engine, struct function_map *functions)
{
    struct engine_space *space = *ARRAY_PUSH(&engine->spaces) = NEW(struct engine_space);
    space->number = engine->spaces_made++;
    space->functions = functions;
    space->is_instrumented = !engine->options.starts_uninstrumented;
    text_begin_space(engine, space);
    return space;
}

void engine_end_space(struct engine *engine, struct engine_space *space)
{
    text_end_space(engine, space);
    if (engine->timed_space == space)
        engine->timed_space = NULL;
    ARRAY_REMOVE_POINTER(&engine->spaces, space);
    free_space(space);
}

void engine_stop_at(struct engine *engine, struct engine_space *space, uint64_t address)
{
    *ARRAY_PUSH(&space->stops) = address;
    engine_invalidate(engine, space, address, address + 1);
}

void engine_clear_stops(struct engine_space *space)
{
    ARRAY_FREE(&space->stops);
}

struct tracker *engine_tracker_for(struct engine *engine, const struct engine_thread *thread)
{
    engine->tracker.parking = &thread->space->parking;
    engine->tracker.functions = thread->space->functions;
    engine->tracker.cpu = engine->cpu;
    engine->tracker.stack = &thread->stack;
    return &engine->tracker;
}

struct engine_thread *engine_add_thread(struct engine *engine, struct engine_space *space, struct cpu *cpu,
                                        uint32_t number)
{
    return engine_fork_thread(engine, space, cpu, number, NULL);
}

struct engine_thread *engine_fork_thread(struct engine *engine, struct engine_space *space, struct cpu *cpu,
                                         uint32_t number, const struct engine_thread *parent)
{
    struct engine_thread *thread = *ARRAY_PUSH(&engine->threads) = NEW(struct engine_thread);

    thread->space = space;
    thread->cpu = cpu;
    thread->root_mode = parent ? parent->root_mode : engine_first_mode(engine);
    if (parent) {
        space->is_instrumented = parent->space->is_instrumented;
        if (space != parent->space) {
            /*
             * The parked stacks are copied with an outdated `code_version`. The tracker then distrusts their
             * `host_return` addresses, which lead into code that was compiled for the parent.
             */
            uint64_t outdated = engine->tracker.code_version - 1;
            parking_copy(&space->parking, &parent->space->parking, outdated);
            text_inherit(engine, space, parent->space, cpu->memory);
        }
        tracker_fork_thread(engine_tracker_for(engine, thread), &thread->stack, number, &parent->stack);
    } else {
        struct stack_start start = {
            .kind = ROOT_THREAD,
            .thread = number,
            .count_mode = engine_root_mode(engine, thread),
            .location = cpu->location,
            .stack_pointer = cpu_get_word(cpu, engine->guest->arch->stack_pointer),
        };
        tracker_start_stack(engine_tracker_for(engine, thread), &thread->stack, start);
    }
    return thread;
}

void engine_end_thread(struct engine *engine, struct engine_thread *thread)
{
    engine->waiting_count -= thread->waits_in_selection;
    ARRAY_REMOVE_POINTER(&engine->threads, thread);
    map_remove(&thread->space->parking.running_tasks, thread->stack.task);
    shadow_stack_free(&thread->stack);
    free(thread);
}

void engine_enter_handler(struct engine *engine, struct engine_thread *thread, struct interruption interruption)
{
    tracker_enter_handler(engine_tracker_for(engine, thread), &thread->stack, thread->cpu, interruption);
}

void engine_leave_handler(struct engine *engine, struct engine_thread *thread)
{
    tracker_leave_handler(engine_tracker_for(engine, thread), &thread->stack, thread->cpu);
}

void engine_follow_move(struct engine *engine, struct engine_thread *thread, struct interruption before)
{
    tracker_follow_move(engine_tracker_for(engine, thread), &thread->stack, thread->cpu, before);
}

/* Makes each of the thread's open calls return to the engine, and not to the compiled code that made it. */
static void detach_frames(const struct engine *engine, const struct engine_thread *thread)
{
    for (struct shadow_frame *frame = thread->stack.top; frame <= thread->stack.bottom; frame++)
        frame->host_return = engine->tracker.host_return;
}

void engine_detach_frames(struct engine *engine)
{
    engine->tracker.code_version++;
    ARRAY_FOR_EACH (thread, &engine->threads)
        detach_frames(engine, *thread);
}

void engine_detach_frames_of(struct engine *engine, const struct engine_space *space)
{
    engine->tracker.code_version++;
    ARRAY_FOR_EACH (thread, &engine->threads) {
        if ((*thread)->space == space)
            detach_frames(engine, *thread);
    }
}

void engine_flush_code(struct engine *engine)
{
    promises_cut_links(&engine->promises);
    jit_flush(engine->jit);
    for (enum count_mode mode = 0; mode < COUNT_MODES; mode++) {
        struct block_list blocks = text_cache_blocks(&engine->texts, mode);
        ARRAY_FOR_EACH (block, &blocks)
            jit_forget_block(*block);
        ARRAY_FREE(&blocks);
    }
    engine_detach_frames(engine);
}

void engine_keep_flags(struct engine *engine, enum exact_flags where)
{
    if (engine->jit && jit_keep_flags(engine->jit, where))
        engine_flush_code(engine);
}

void engine_follow_functions(struct engine *engine, struct engine_space *space)
{
    ARRAY_FOR_EACH (change, &space->functions->changes)
        engine_invalidate(engine, space, change->start, change->end);
    space->functions->changes.count = 0;
}

void engine_flush_cache(struct engine *engine, struct engine_space *space, uint64_t start, uint64_t end)
{
    engine_invalidate(engine, space, start, end);
    function_map_report_flush(space->functions, (struct code_range){ start, end });
    engine_follow_functions(engine, space);
}

void engine_set_idle_cycles(struct engine *engine, uint64_t cycles)
{
    engine->clock.idle_cycles = cycles;
}

void engine_set_counter_clock(struct engine *engine, uint64_t (*nanoseconds)(void))
{
    engine->clock.counter_source = nanoseconds;
}

struct cpu *engine_thread_cpu(struct engine *engine, const struct engine_thread *thread)
{
    return thread == engine->thread ? engine->cpu : thread->cpu;
}

struct engine_space *engine_thread_space(const struct engine_thread *thread)
{
    return thread->space;
}

size_t engine_call_depth(const struct engine_thread *thread)
{
    return shadow_stack_depth(&thread->stack);
}

uint64_t engine_call_site(const struct engine_thread *thread, size_t index)
{
    return tracker_call_site(thread->cpu->guest->arch, &thread->stack.top[index]);
}
