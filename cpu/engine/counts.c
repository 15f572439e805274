/*
 * Gathers the counts that a profile is made from, and serves the requests by which a guest starts, stops and clears
 * them.
 */
#include "cpu/engine/state.h"
#include "support/base/alloc.h"

/*
 * Callgrind's client requests, as its callgrind.h numbers them. A request is an array of words: its number, then its
 * arguments.
 */
enum request {
    REQUEST_DUMP = 'C' << 24 | 'T' << 16,
    REQUEST_ZERO,
    REQUEST_TOGGLE,
    REQUEST_DUMP_WITH_LABEL,
    REQUEST_START,
    REQUEST_STOP,
};

enum {
    REQUEST_REGISTER = 4, /* The general register that points to the array, on every architecture. */
    MAX_LABEL = 200,      /* A dump's label is cut to this many bytes. */
};

/* The counts of live and of freed blocks together, sorted. With no live blocks, nothing has to be copied. */
static const struct insn_counts *gather_insn_counts(struct engine *engine)
{
    struct block_list blocks = text_cache_blocks(&engine->texts, COUNTING_ON);

    if (blocks.count == 0) {
        insn_counts_sort(&engine->freed_counts);
        return &engine->freed_counts;
    }
    insn_counts_free(&engine->all_counts);
    insn_counts_add_blocks(&engine->all_counts, &blocks, engine->guest->arch->address_mask);
    insn_counts_add_all(&engine->all_counts, &engine->freed_counts);
    insn_counts_sort(&engine->all_counts);
    ARRAY_FREE(&blocks);
    return &engine->all_counts;
}

void engine_discard_code(struct engine *engine)
{
    if (engine->jit) {
        jit_finish_compiling(engine->jit);
        jit_collect_counts(engine->jit);
        jit_destroy(engine->jit);
        engine->jit = NULL;
    }
    /* Emptying the cache allocates room for the counts, so what is free goes back first, to keep the peak low. */
    alloc_return_free_memory();
    text_cache_empty(engine);
    alloc_return_free_memory();
}

struct engine_counts engine_counts(struct engine *engine)
{
    if (engine->jit)
        jit_collect_counts(engine->jit);
    return (struct engine_counts){
        .total = engine_clock(engine),
        .uncounted_in_waits = engine->uncounted_in_waits,
        .timing = engine->guest->timing,
        .page_fault_cycles = engine_page_fault_cycles(engine->guest),
        .data = engine->standard.parts.data.counts.items,
        .data_count = engine->standard.parts.data.counts.count,
        .has_kernel = engine->guest->model == NULL,
        .insns = gather_insn_counts(engine),
        .tree = &engine->tracker.tree,
        .timeline = &engine->timeline,
        .guesses = engine->tracker.guesses,
    };
}

void engine_clear_counts(struct engine *engine)
{
    if (!engine->options.profile)
        return;
    if (engine->jit)
        jit_collect_counts(engine->jit);

    struct block_list blocks = text_cache_blocks(&engine->texts, COUNTING_ON);
    insn_counts_free(&engine->freed_counts);
    ARRAY_FOR_EACH (block, &blocks) {
        block_clear_counts(*block);
        if (block_probed(*block))
            probes_clear_counts(block_probed(*block));
        if (block_timed(*block))
            timed_block_clear_counts(block_timed(*block));
    }
    ARRAY_FREE(&blocks);
    call_tree_clear_counts(&engine->tracker.tree);
    data_tally_clear_counts(&engine->standard.parts.data);
    timeline_clear(&engine->timeline);
    engine->tracker.guesses = 0;
    engine->uncounted_in_waits = (struct cost){ 0 };
}

void engine_dump_counts(struct engine *engine, const char *label)
{
    if (engine->options.profile && engine->options.on_dump)
        engine->options.on_dump(engine->options.dump_context, label);
    engine_clear_counts(engine);
}

static bool is_switched_on(const struct engine *engine, const struct engine_space *space)
{
    return space->is_instrumented && !engine->awaited.stops_counting;
}

enum count_mode engine_root_mode(const struct engine *engine, const struct engine_thread *thread)
{
    return is_switched_on(engine, thread->space) ? thread->root_mode : COUNTING_OFF;
}

enum count_mode engine_first_mode(const struct engine *engine)
{
    if (engine->options.only.includes)
        return COUNTING_PENDING;
    return engine->options.starts_uncollected ? COUNTING_OFF : COUNTING_ON;
}

static bool lies_below_selection(const struct call_tree *tree, const struct call_node *node)
{
    const struct function_selection *only = &tree->options.selection;

    for (uint32_t id = node->id; id != NODE_NONE; id = tree->links[id].parent) {
        if (only->includes(only->context, call_tree_node(tree, id)->arc->callee))
            return true;
    }
    return false;
}

bool engine_is_in_selection(const struct engine *engine, const struct engine_thread *thread)
{
    const struct call_node *node = thread->stack.top->node;

    if (!engine->options.only.includes || !node)
        return false;
    /* No node counts while counting is switched off, but what the thread starts now may outlast that. */
    if (node->root_mode == COUNTING_OFF && thread->root_mode != COUNTING_OFF)
        return thread->root_mode == COUNTING_ON || lies_below_selection(&engine->tracker.tree, node);
    return node->count_mode == COUNTING_ON && !node->is_container;
}

void engine_select_thread(struct engine_thread *thread)
{
    thread->root_mode = COUNTING_ON;
}

/*
 * Under --only, adds up what other threads run while a selected call waits in the kernel, since the profile leaves that
 * work out. A thread's run is added whole if it began and ended outside the selected functions, which is good enough
 * for a bound on what was missed.
 */
void engine_count_selected_waits(struct engine *engine, struct engine_thread *thread, struct cost start,
                                 bool was_inside)
{
    bool is_inside = engine_is_in_selection(engine, thread);

    engine->waiting_count -= thread->waits_in_selection;
    if (engine->waiting_count > 0 && !was_inside && !is_inside && is_switched_on(engine, thread->space))
        engine->uncounted_in_waits = cost_add(engine->uncounted_in_waits, cost_subtract(engine_clock(engine), start));
    thread->waits_in_selection =
        is_inside && thread->root_mode == COUNTING_PENDING && engine->stop.event == CPU_EVENT_SYSCALL;
    engine->waiting_count += thread->waits_in_selection;
}

/*
 * Callgrind's request to toggle collection. One toggle turns counting off if it is on, and on if it is off. The next
 * puts the thread back in the mode that threads start in, which under --only is neither of those.
 */
static void toggle(const struct engine *engine, struct engine_thread *thread)
{
    enum count_mode first = engine_first_mode(engine);
    bool is_counting = first == COUNTING_PENDING ? engine_is_in_selection(engine, thread) : first == COUNTING_ON;

    if (thread->root_mode != first)
        thread->root_mode = first;
    else
        thread->root_mode = is_counting ? COUNTING_OFF : COUNTING_ON;
}

/* A word of the running thread's request, or 0 if the guest cannot read it. */
static uint64_t request_word(const struct cpu *cpu, unsigned index)
{
    const struct arch *arch = cpu->guest->arch;
    uint64_t address = cpu_get_word(cpu, arch_register(arch, REQUEST_REGISTER)) + index * arch->word_size;
    const void *bytes = memory_host(cpu->memory, address, arch->word_size, MEMORY_READ);

    return bytes ? read_uint(bytes, arch->word_size, cpu->guest->big_endian) : 0;
}

static void dump(struct engine *engine, bool has_label)
{
    const struct guest_memory *memory = engine->cpu->memory;
    char label[MAX_LABEL + 1] = "";

    if (has_label) {
        uint64_t address = request_word(engine->cpu, 1);
        memory_read(memory, address, label, memory_span(memory, address, MAX_LABEL, MEMORY_READ));
    }
    engine_dump_counts(engine, label);
}

/* The request's result is always the default that the guest gave, as it is on hardware, so nothing is written back. */
void engine_serve_request(struct engine *engine)
{
    struct engine_thread *thread = engine->thread;
    uint64_t request = request_word(engine->cpu, 0);

    if (!engine->options.profile)
        return;
    tracker_charge(&engine->tracker, &thread->stack);
    if (request == REQUEST_DUMP || request == REQUEST_DUMP_WITH_LABEL)
        dump(engine, request == REQUEST_DUMP_WITH_LABEL);
    else if (request == REQUEST_ZERO)
        engine_clear_counts(engine);
    else if (request == REQUEST_TOGGLE)
        toggle(engine, thread);
    else if (request == REQUEST_START || request == REQUEST_STOP)
        thread->space->is_instrumented = request == REQUEST_START;
}
