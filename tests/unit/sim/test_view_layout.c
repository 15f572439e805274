/* The viewer's layout: the panes fit the window and each other at every size. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "sim/view/state/layout.h"
#include "support/containers/array.h"

static const struct layout_needs usual = {
    .width = WINDOW_WIDTH,
    .height = WINDOW_HEIGHT,
    .scale = 1,
    .maximised = PANE_COUNT,
    .level_count = 100,
    .thread_count = 100,
    .cost_digits = 13,
    .call_digits = 10,
};

static int area(struct rect rect)
{
    return rect.width * rect.height;
}

static void assert_within(struct rect inner, struct rect outer)
{
    assert_true(area(inner) > 0);
    assert_int_equal(area(rect_overlap(inner, outer)), area(inner));
}

static void assert_tidy(const struct view_layout *layout)
{
    for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
        const struct pane_layout *own = &layout->panes[pane];
        assert_within(own->whole, layout->window);
        assert_within(own->body, own->whole);
        assert_within(layout_row(own, layout_visible_rows(own) - 1), own->body);
        assert_int_equal(area(rect_overlap(own->whole, layout->header)), 0);
        assert_int_equal(area(rect_overlap(own->whole, layout->status)), 0);
        for (enum pane other = 0; other < pane; other++)
            assert_int_equal(area(rect_overlap(own->whole, layout->panes[other].whole)), 0);
    }
    assert_within(layout->search, layout->header);
    assert_within(layout->plot, layout->panes[PANE_TIMELINE].body);
    for (enum sort_key key = SORT_NAME; key <= SORT_INCLUSIVE; key++)
        assert_within(layout->columns[key], layout->panes[PANE_FUNCTIONS].heading);
}

static void panes_fit_and_never_overlap_at_any_size_and_scale(void **state)
{
    const double scales[] = { 0.5, 1, 1.25, 2, 4 };
    struct layout_needs needs = usual;
    struct view_layout layout;

    (void)state;
    for (size_t i = 0; i < COUNT(scales); i++) {
        for (int width = MIN_WINDOW_WIDTH; width < 4000; width += 331) {
            for (int height = MIN_WINDOW_HEIGHT; height < 2200; height += 173) {
                needs.scale = scales[i];
                needs.width = (int)(width * scales[i]);
                needs.height = (int)(height * scales[i]);
                layout_compute(&layout, &needs);
                assert_tidy(&layout);
            }
        }
    }
}

static void a_window_below_the_least_size_gives_no_negative_one(void **state)
{
    struct layout_needs needs = usual;
    struct view_layout layout;

    (void)state;
    for (needs.width = needs.height = 0; needs.width < MIN_WINDOW_WIDTH; needs.height = needs.width += 7) {
        layout_compute(&layout, &needs);
        for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
            assert_true(layout.panes[pane].body.width >= 0 && layout.panes[pane].body.height >= 0);
            assert_true(layout_visible_rows(&layout.panes[pane]) > 0);
        }
    }
}

static void a_maximised_pane_hides_the_others(void **state)
{
    struct layout_needs needs = usual;
    struct view_layout layout;

    (void)state;
    needs.maximised = PANE_CODE;
    layout_compute(&layout, &needs);
    for (enum pane pane = 0; pane < PANE_CODE; pane++)
        assert_int_equal(area(layout.panes[pane].whole), 0);
    assert_true(area(layout.panes[PANE_CODE].whole) > area(layout.window) * 8 / 10);
}

static void a_profile_without_a_timeline_has_no_pane_for_it(void **state)
{
    struct layout_needs needs = usual;
    struct view_layout layout;

    (void)state;
    needs.thread_count = 0;
    layout_compute(&layout, &needs);
    assert_int_equal(area(layout.panes[PANE_TIMELINE].whole), 0);
    assert_int_equal(area(layout.plot), 0);
}

static void a_narrow_table_drops_figures_before_names(void **state)
{
    struct layout_needs needs = usual;
    struct view_layout layout;

    (void)state;
    layout_compute(&layout, &needs);
    assert_true(layout.shows_costs);
    needs.width = MIN_WINDOW_WIDTH;
    layout_compute(&layout, &needs);
    assert_false(layout.shows_costs);
    assert_true(layout.columns[SORT_NAME].width >= 20 * DIGIT_WIDTH);
}

static void the_thumb_goes_from_end_to_end(void **state)
{
    const struct pane_layout pane = { .body = { 0, 50, 90, 200 }, .scrollbar = { 90, 50, 10, 200 }, .row_height = 20 };

    (void)state;
    assert_int_equal(area(layout_thumb(&pane, 0, 10)), 0);
    assert_int_equal(layout_thumb(&pane, 0, 40).y, 50);
    assert_int_equal(layout_thumb(&pane, 0, 40).height, 50);
    assert_int_equal(layout_thumb(&pane, 30, 40).y, 200);
    assert_int_equal(layout_thumb(&pane, 0, 1000000).height, pane.row_height);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(panes_fit_and_never_overlap_at_any_size_and_scale),
        cmocka_unit_test(a_window_below_the_least_size_gives_no_negative_one),
        cmocka_unit_test(a_maximised_pane_hides_the_others),
        cmocka_unit_test(a_profile_without_a_timeline_has_no_pane_for_it),
        cmocka_unit_test(a_narrow_table_drops_figures_before_names),
        cmocka_unit_test(the_thumb_goes_from_end_to_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
