/* Turns, rewritten code, forks, signals and sharing the host, on small PowerPC programs whose counts are known. */
#include "tests/unit/rig/rig.h"

#include <fenv.h>
#include <pthread.h>

#include "cpu/engine/state.h"
#include "cpu/ppc/state.h"

#define ADD_R3_R5 0x7c632a14
#define ADDI_R3(value) (0x38630000 | (value))
#define ANDI_R4_R3(value) (0x70640000 | (value))
#define B(bytes) (0x48000000 | (bytes))
#define BL(bytes) (0x48000001 | (bytes))
#define BDNZ_BACK(bytes) (0x42000000 | (-(bytes)&0xfffc))
#define BCTR 0x4e800420
#define BLR 0x4e800020
#define FDIV_F1_F2_F3 0xfc221824
#define LFD_FROM_R6(f, offset) (0xc8060000 | (f) << 21 | (offset))
#define LWZ_R5_FROM_R6 0x80a60000
#define MR_R1_R1 0x7c210b78
#define ROTLWI_R0(bits) (0x5400003e | (bits) << 11)
#define SC 0x44000002
#define STFD_F1_TO_R6 0xd8260000

enum {
    MAIN = 1,
    LEAF,
    HANDLER,
    RESTORER,
    TASK_SWITCH,
    FUNCTION_END,
    FUNCTION_SIZE = 0x100,
    STACK = RIG_DATA + 0x1000,
    TASK_REGISTER = 30,
    ENOUGH_CYCLES = 1 << 30,
};

struct world {
    struct rig *rig;
    struct function_map functions;
    struct engine *engine;
    struct engine_space *space;
    struct engine_thread *thread;
};

static uint64_t start_of(uint32_t function)
{
    return RIG_CODE + (function - MAIN) * FUNCTION_SIZE;
}

static struct function_range find_function(const struct function_map *map, uint64_t address)
{
    (void)map;
    if (address < start_of(MAIN) || address >= start_of(FUNCTION_END))
        return function_gap(address, address < start_of(MAIN) ? start_of(MAIN) : UINT64_MAX);

    uint32_t function = MAIN + (address - RIG_CODE) / FUNCTION_SIZE;
    struct function_range range = { start_of(function), start_of(function + 1), .function = function };
    if (function == TASK_SWITCH) {
        range.role = ROLE_TASK_SWITCH;
        range.task_register = TASK_REGISTER;
    }
    return range;
}

static void put(struct world *w, uint32_t function, unsigned index, uint32_t word)
{
    struct guest_memory *memory = w->rig->memory;
    write_uint(memory->base + start_of(function) + 4 * index, 4, true, word);
}

/* main calls leaf CTR times and then the system; leaf adds 1 to r3. */
static void begin(struct world *w, struct rig *rig, enum engine_kind kind)
{
    static const struct function_map_operations operations = { .find = find_function };

    *w = (struct world){ .rig = rig, .functions.operations = &operations };
    rig_reset(rig, &ppc_arch, "750", true);
    assert_true(memory_map(rig->memory, RIG_CODE, RIG_AREA_SIZE, MEMORY_READ | MEMORY_WRITE | MEMORY_EXECUTE));
    put(w, MAIN, 0, BL(FUNCTION_SIZE));
    put(w, MAIN, 1, BDNZ_BACK(4));
    put(w, MAIN, 2, SC);
    put(w, LEAF, 0, ADDI_R3(1));
    put(w, LEAF, 1, BLR);
    put(w, HANDLER, 0, BLR);
    put(w, RESTORER, 0, SC);
    put(w, TASK_SWITCH, 0, BCTR);

    rig->cpu->location = start_of(MAIN);
    rig_set_register(rig, 1, STACK);
    w->engine = engine_create(&rig->guest, &(struct engine_options){ .kind = kind, .profile = true });
    w->space = engine_add_space(w->engine, &w->functions);
    w->thread = engine_add_thread(w->engine, w->space, rig->cpu, 0);
}

static void end(struct world *w)
{
    engine_destroy(w->engine);
}

static void run_main(struct world *w, uint64_t calls)
{
    w->rig->cpu->location = start_of(MAIN);
    ppc_state(w->rig->cpu)->ctr = calls;
    assert_int_equal(engine_run(w->engine, w->thread, ENOUGH_CYCLES).event, CPU_EVENT_SYSCALL);
}

static uint64_t runs_of(struct world *w, uint32_t encoding)
{
    const struct insn_counts *insns = engine_counts(w->engine).insns;
    uint64_t runs = 0;

    ARRAY_FOR_EACH (row, &insns->rows)
        runs += row->encoding == encoding ? row->instructions : 0;
    return runs;
}

static uint64_t calls_in_thread(struct world *w, uint32_t thread, uint32_t caller, uint32_t callee)
{
    const struct call_tree *tree = engine_counts(w->engine).tree;
    uint64_t calls = 0;

    for (uint32_t id = 0; id < tree->count; id++) {
        const struct call_node *node = call_tree_node(tree, id);
        const struct call_arc *arc = node->arc;
        if (call_tree_thread(tree, id) == thread && arc->kind == ARC_CALL && arc->caller == caller &&
            arc->callee == callee)
            calls += node->entries;
    }
    return calls;
}

static void every_engine_ends_each_turn_at_the_same_place(void **state)
{
    enum {
        TURNS = 300
    };
    static const enum engine_kind kinds[] = { ENGINE_INTERP, ENGINE_JIT, ENGINE_AUTO };
    uint64_t clocks[COUNT(kinds)][TURNS];

    for (size_t i = 0; i < COUNT(kinds); i++) {
        struct world w;
        begin(&w, *state, kinds[i]);
        ppc_state(w.rig->cpu)->ctr = UINT32_MAX;
        for (unsigned turn = 0; turn < TURNS; turn++) {
            uint64_t deadline = engine_clock(w.engine).cycles + 1 + turn * turn;
            assert_int_equal(engine_run(w.engine, w.thread, 1 + turn * turn).event, CPU_EVENT_NONE);
            clocks[i][turn] = engine_clock(w.engine).cycles;
            assert_true(clocks[i][turn] >= deadline);
            assert_int_equal(w.rig->cpu->location, start_of(MAIN)); /* The only backward branch leads here. */
        }
        assert_int_equal(engine_clock(w.engine).instructions, 4 * rig_register(w.rig, 3));
        assert_memory_equal(clocks[i], clocks[0], sizeof clocks[0]);
        end(&w);
    }
}

static void flags_that_nothing_reads_can_be_exact_where_a_turn_ends(void **state)
{
    static const uint32_t loop[] = { ADDI_R3(1), ANDI_R4_R3(1), B(4), BDNZ_BACK(12), ANDI_R4_R3(0), SC };
    struct rig *rig = *state;
    struct world w;

    begin(&w, rig, rig->kind);
    for (unsigned i = 0; i < COUNT(loop); i++)
        put(&w, MAIN, i, loop[i]);
    engine_keep_flags(w.engine, EXACT_AT_PREEMPTION);
    run_main(&w, 2);
    run_main(&w, 100000); /* Compiled code has now seen that the way out overwrites them too. */

    rig->cpu->location = start_of(MAIN);
    ppc_state(rig->cpu)->ctr = UINT32_MAX;
    for (unsigned turn = 0; turn < 300; turn++) {
        assert_int_equal(engine_run(w.engine, w.thread, 1 + turn * turn).event, CPU_EVENT_NONE);
        assert_int_equal(ppc_state(rig->cpu)->flags.cr[PPC_CR_EQ], rig_register(rig, 3) % 2 == 0);
    }
    end(&w);
}

static void rewritten_code_runs_and_keeps_the_counts_of_every_version(void **state)
{
    enum {
        VERSIONS = 3000, /* Enough for stale blocks to be freed on the way. */
        CALLS = 7,
    };
    struct rig *rig = *state;
    struct world w;

    begin(&w, rig, rig->kind);
    for (unsigned version = 1; version <= VERSIONS; version++) {
        put(&w, LEAF, 0, ADDI_R3(version));
        engine_invalidate(w.engine, w.space, start_of(LEAF), start_of(LEAF) + 4);
        run_main(&w, CALLS);
    }
    assert_int_equal(rig_register(rig, 3), CALLS * VERSIONS * (VERSIONS + 1) / 2);
    assert_int_equal(runs_of(&w, ADDI_R3(1)), CALLS);
    assert_int_equal(runs_of(&w, ADDI_R3(VERSIONS)), CALLS);
    assert_int_equal(runs_of(&w, BLR), CALLS * VERSIONS);
    assert_int_equal(calls_in_thread(&w, 0, MAIN, LEAF), CALLS * VERSIONS);
    end(&w);
}

static void a_flush_loses_no_count(void **state)
{
    struct rig *rig = *state;
    struct world w;

    begin(&w, rig, rig->kind);
    run_main(&w, 1000);
    engine_keep_flags(w.engine, EXACT_EVERYWHERE);
    run_main(&w, 500);
    assert_int_equal(runs_of(&w, BLR), 1500);
    end(&w);
}

static void a_forked_child_returns_through_its_parents_calls(void **state)
{
    struct rig *rig = *state;
    struct world w;

    begin(&w, rig, rig->kind);
    put(&w, LEAF, 0, SC);
    run_main(&w, 5);

    struct engine_space *space = engine_add_space(w.engine, &w.functions);
    struct engine_thread *child = engine_fork_thread(w.engine, space, rig->cpu, 1, w.thread);
    for (unsigned depth = 1; depth > 0; depth = engine_call_depth(child))
        assert_int_equal(engine_run(w.engine, child, ENOUGH_CYCLES).event, CPU_EVENT_SYSCALL);
    engine_end_thread(w.engine, child);
    engine_end_space(w.engine, space);

    assert_int_equal(calls_in_thread(&w, 0, MAIN, LEAF), 1);
    assert_int_equal(calls_in_thread(&w, 1, MAIN, LEAF), 4);
    assert_int_equal(runs_of(&w, BLR), 5);
    assert_int_equal(engine_call_depth(w.thread), 1);
    assert_int_equal(engine_counts(w.engine).guesses, 0);
    end(&w);
}

static void a_handler_is_a_call_from_what_it_interrupted(void **state)
{
    struct rig *rig = *state;
    struct world w;

    begin(&w, rig, rig->kind);
    put(&w, LEAF, 0, SC);
    run_main(&w, 1);

    struct ppc_state interrupted = *ppc_state(rig->cpu);
    rig->cpu->location = start_of(HANDLER);
    ppc_state(rig->cpu)->lr = start_of(RESTORER);
    rig_set_register(rig, 1, STACK - 0x100);
    engine_enter_handler(w.engine, w.thread,
                         (struct interruption){ interrupted.cpu.location, STACK, start_of(RESTORER) });
    assert_int_equal(engine_run(w.engine, w.thread, ENOUGH_CYCLES).event, CPU_EVENT_SYSCALL);
    *ppc_state(rig->cpu) = interrupted;
    engine_leave_handler(w.engine, w.thread);
    assert_int_equal(engine_run(w.engine, w.thread, ENOUGH_CYCLES).event, CPU_EVENT_SYSCALL);

    assert_int_equal(calls_in_thread(&w, 0, LEAF, HANDLER), 1);
    assert_int_equal(engine_call_depth(w.thread), 0);
    assert_int_equal(engine_counts(w.engine).guesses, 0);
    end(&w);
}

static void switch_to_task(struct world *w, uint64_t task, uint64_t stack_pointer)
{
    w->rig->cpu->location = start_of(TASK_SWITCH);
    ppc_state(w->rig->cpu)->ctr = start_of(LEAF);
    rig_set_register(w->rig, 1, stack_pointer);
    rig_set_register(w->rig, TASK_REGISTER, task);
    assert_int_equal(engine_run(w->engine, w->thread, ENOUGH_CYCLES).event, CPU_EVENT_SYSCALL);
}

static void a_thread_that_jumps_out_of_a_task_no_longer_holds_it(void **state)
{
    const uint64_t task = 7, task_stack = STACK + 0x8000;
    struct rig *rig = *state;
    struct world w;

    begin(&w, rig, rig->kind);
    put(&w, LEAF, 0, SC);
    run_main(&w, 1);
    switch_to_task(&w, task, task_stack);

    struct interruption in_task = { .location = rig->cpu->location, .stack_pointer = task_stack };
    rig->cpu->location = start_of(MAIN) + 4;
    rig_set_register(rig, 1, STACK);
    engine_follow_move(w.engine, w.thread, in_task);
    engine_end_thread(w.engine, w.thread);
    assert_null(map_get_pointer(&w.space->parking.running_tasks, task));

    w.thread = engine_add_thread(w.engine, w.space, rig->cpu, 1);
    switch_to_task(&w, task, task_stack);
    assert_int_equal(w.thread->stack.task, task);
    end(&w);
}

static void count_dump_without_label(void *context, const char *label)
{
    assert_string_equal(label, "");
    ++*(unsigned *)context;
}

/* The instructions are those of valgrind.h, and the request is callgrind.h's DUMP_STATS. */
static void a_plain_dump_has_no_label_even_with_memory_at_address_0(void **state)
{
    static const uint32_t request[] = { ROTLWI_R0(3), ROTLWI_R0(13), ROTLWI_R0(29), ROTLWI_R0(19), MR_R1_R1, SC };
    struct rig *rig = *state;
    struct world w;
    unsigned dumps = 0;

    begin(&w, rig, rig->kind);
    w.engine->options.on_dump = count_dump_without_label;
    w.engine->options.dump_context = &dumps;
    assert_true(memory_map(rig->memory, 0, MEMORY_PAGE_SIZE, MEMORY_WRITE));
    assert_true(memory_write(rig->memory, 0, "vectors", sizeof "vectors"));
    for (unsigned i = 0; i < COUNT(request); i++)
        put(&w, MAIN, i, request[i]);
    write_uint(rig->data, 4, true, 'C' << 24 | 'T' << 16);
    rig_set_register(rig, 4, RIG_DATA);

    run_main(&w, 0);
    assert_int_equal(dumps, 1);
    end(&w);
}

static void *run_a_turn(void *world)
{
    const uint64_t cycles = 1000;
    struct world *w = world;

    engine_run(w->engine, w->thread, cycles);
    return NULL;
}

/* The two guests have the same program, which adds up a word that is at the same address but has another value. */
static void two_engines_run_in_turn_each_on_its_own_memory(void **state)
{
    static const uint32_t leaf[] = { LWZ_R5_FROM_R6, ADD_R3_R5, BLR };
    const uint32_t words[] = { 3, 1000 };
    struct rig *first = *state;
    void *rigs[] = { first, NULL };
    struct world worlds[2];

    rig_set_up_jit(&rigs[1]);
    for (unsigned i = 0; i < COUNT(worlds); i++) {
        struct rig *rig = rigs[i];
        begin(&worlds[i], rig, first->kind);
        for (unsigned index = 0; index < COUNT(leaf); index++)
            put(&worlds[i], LEAF, index, leaf[index]);
        write_uint(rig->data, 4, true, words[i]);
        rig_set_register(rig, 6, RIG_DATA);
        ppc_state(rig->cpu)->ctr = UINT32_MAX;
    }

    for (unsigned turn = 0; turn < 30; turn++) {
        struct world *w = &worlds[turn % 2];
        pthread_t host_thread;
        if (turn % 5 < 4) {
            run_a_turn(w);
        } else {
            assert_int_equal(pthread_create(&host_thread, NULL, run_a_turn, w), 0);
            assert_int_equal(pthread_join(host_thread, NULL), 0);
        }
    }

    for (unsigned i = 0; i < COUNT(worlds); i++) {
        uint64_t calls = UINT32_MAX - ppc_state(worlds[i].rig->cpu)->ctr;
        assert_true(calls > 100);
        assert_int_equal(rig_register(worlds[i].rig, 3), calls * words[i]);
        assert_int_equal(calls_in_thread(&worlds[i], 0, MAIN, LEAF), calls);
        end(&worlds[i]);
    }
    rig_tear_down(&rigs[1]);
}

/* The guest divides 1 by 3, which is inexact and rounds down to the nearest double, and then faults. */
static void the_guest_and_the_host_keep_their_own_rounding_and_flags(void **state)
{
    const uint64_t one = 0x3ff0000000000000, three = 0x4008000000000000, nearest_to_a_third = 0x3fd5555555555555;
    const uint32_t load_from_0 = 0x80a00000; /* lwz r5, 0(0) */
    struct rig *rig = *state;
    fenv_t before;

    rig_reset(rig, &ppc_arch, "750", true);
    write_uint(rig->data, 8, true, one);
    write_uint(rig->data + 8, 8, true, three);
    rig_set_register(rig, 6, RIG_DATA);

    fegetenv(&before);
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feraiseexcept(FE_DIVBYZERO);
    struct engine_stop stop =
        RIG_RUN(rig, 4, LFD_FROM_R6(2, 0), LFD_FROM_R6(3, 8), FDIV_F1_F2_F3, STFD_F1_TO_R6, load_from_0);
    int flags = fetestexcept(FE_ALL_EXCEPT), rounding = fegetround();
    fesetenv(&before);

    assert_int_equal(stop.event, CPU_EVENT_DATA_FAULT);
    assert_int_equal(read_uint(rig->data, 8, true), nearest_to_a_third);
    assert_int_equal(rounding, FE_UPWARD);
    assert_int_equal(flags, FE_DIVBYZERO);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST("every_engine_ends_each_turn_at_the_same_place", every_engine_ends_each_turn_at_the_same_place,
                 rig_set_up_jit),
        RIG_TESTS(flags_that_nothing_reads_can_be_exact_where_a_turn_ends),
        RIG_TESTS(rewritten_code_runs_and_keeps_the_counts_of_every_version),
        RIG_TESTS(a_flush_loses_no_count),
        RIG_TESTS(a_forked_child_returns_through_its_parents_calls),
        RIG_TESTS(a_handler_is_a_call_from_what_it_interrupted),
        RIG_TESTS(a_thread_that_jumps_out_of_a_task_no_longer_holds_it),
        RIG_TESTS(a_plain_dump_has_no_label_even_with_memory_at_address_0),
        RIG_TESTS(two_engines_run_in_turn_each_on_its_own_memory),
        RIG_TESTS(the_guest_and_the_host_keep_their_own_rounding_and_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
