#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "cpu/engine/timeline.h"

static const struct call_node early, late;

static void add(struct timeline *timeline, uint64_t start, uint64_t cycles, uint32_t thread,
                const struct call_node *node)
{
    timeline_add(timeline, &(struct timeline_span){ .start = start, .cycles = cycles, .thread = thread, .node = node });
}

static uint64_t cycles_of(const struct timeline *timeline, uint32_t thread)
{
    uint64_t sum = 0;

    ARRAY_FOR_EACH (span, &timeline->spans)
        sum += span->thread == thread ? span->cycles : 0;
    return sum;
}

static void a_thread_has_one_span_in_a_slot(void **state)
{
    struct timeline timeline = { 0 };

    (void)state;
    add(&timeline, 0, 10, 0, &early);
    add(&timeline, 10, 5, 1, &early);
    add(&timeline, 15, 20, 0, &late);
    add(&timeline, 35, 0, 2, &late);
    add(&timeline, TIMELINE_FIRST_SLOT, 7, 0, &early);

    assert_int_equal(timeline.spans.count, 3);
    assert_int_equal(timeline.slot_count, 2);
    assert_int_equal(timeline.spans.items[0].cycles, 30);
    assert_int_equal(timeline.spans.items[1].thread, 1);
    assert_int_equal(timeline.spans.items[2].start, TIMELINE_FIRST_SLOT);
    timeline_clear(&timeline);
}

static void the_stack_at_the_end_of_a_slot_is_its_sample(void **state)
{
    struct timeline timeline = { 0 };

    (void)state;
    add(&timeline, 0, TIMELINE_FIRST_SLOT - 1, 0, &early);
    add(&timeline, TIMELINE_FIRST_SLOT - 1, 1, 0, &late);
    assert_ptr_equal(timeline.spans.items[0].node, &late);
    timeline_clear(&timeline);
}

static void a_thread_that_ends_no_slot_is_sampled_at_its_longest_turn(void **state)
{
    struct timeline timeline = { 0 };

    (void)state;
    add(&timeline, 0, 100, 0, &early);
    add(&timeline, 100, 1, 0, &late);
    assert_ptr_equal(timeline.spans.items[0].node, &early);
    timeline_clear(&timeline);
}

static void a_long_run_stays_bounded_and_loses_no_cycle(void **state)
{
    const uint32_t thread_counts[] = { 1, 3, 500 };
    const uint64_t turns = 1000, turn_cycles = 1000;

    (void)state;
    for (size_t i = 0; i < COUNT(thread_counts); i++) {
        uint32_t threads = thread_counts[i];
        struct timeline timeline = { 0 };

        for (uint64_t turn = 0; turn < turns * threads; turn++)
            add(&timeline, turn * turn_cycles, turn_cycles, turn % threads, &early);
        assert_in_range(timeline.slot_count, 1, TIMELINE_MAX_SLOTS);
        assert_in_range(timeline.spans.count, turns, TIMELINE_MAX_SPANS + 2 * threads);
        for (uint32_t thread = 0; thread < threads; thread++)
            assert_int_equal(cycles_of(&timeline, thread), turns * turn_cycles);
        timeline_clear(&timeline);
    }
}

static void sleep_does_not_coarsen_the_slots(void **state)
{
    const uint64_t far_apart = 1ULL << 40;
    struct timeline timeline = { 0 };

    (void)state;
    for (uint64_t wake = 0; wake < TIMELINE_MAX_SLOTS; wake++)
        add(&timeline, wake * far_apart, 10, 0, &early);
    assert_int_equal(timeline_slot_cycles(&timeline), TIMELINE_FIRST_SLOT);
    timeline_clear(&timeline);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_has_one_span_in_a_slot),
        cmocka_unit_test(the_stack_at_the_end_of_a_slot_is_its_sample),
        cmocka_unit_test(a_thread_that_ends_no_slot_is_sampled_at_its_longest_turn),
        cmocka_unit_test(a_long_run_stays_bounded_and_loses_no_cycle),
        cmocka_unit_test(sleep_does_not_coarsen_the_slots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
