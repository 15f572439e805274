/* Hit-testing, the mouse and the keyboard, on a profile whose shape is known. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "sim/view/paint/paint.h"
#include "sim/view/state/hit.h"
#include "sim/view/state/input.h"
#include "support/base/alloc.h"

enum {
    MAIN,
    PARSE,
    READ,
    WRITE,
    RUN_CYCLES = 1000,
};

/* Each has one node and one instruction, and they run in this order. Flame graphs go by name, which is the same. */
static const struct {
    const char *name;
    uint32_t caller;
    uint64_t calls, instructions, cycles;
} functions[] = {
    /* clang-format off */
    [MAIN]  = { "main",  PROFILE_NONE, 1, 90, 100 },
    [PARSE] = { "parse", MAIN,         2, 30, 200 },
    [READ]  = { "read",  PARSE,        5, 20, 300 },
    [WRITE] = { "write", MAIN,         3, 10, 400 },
    /* clang-format on */
};

static struct profile *profile;
static struct subject subject;
static struct view view;

static void add_function(uint32_t id, uint64_t start)
{
    uint32_t caller = functions[id].caller;
    uint64_t costs[] = { functions[id].instructions, functions[id].cycles }, address = 4ULL * id;

    *ARRAY_PUSH(&profile->functions) =
        (struct profile_function){ functions[id].name, .start = address, .end = address + 4 };
    *ARRAY_PUSH(&profile->pcs) = (struct profile_pc){ address, .function = id, .place = LINES_NONE, .size = 4 };
    *ARRAY_PUSH(&profile->arcs) = (struct profile_arc){ id == MAIN ? ARC_ROOT : ARC_CALL, caller, id, EXACT,
                                                        id == MAIN ? 0 : 4ULL * caller,   address };
    *ARRAY_PUSH(&profile->nodes) = (struct profile_node){ caller, id, functions[id].calls };
    *ARRAY_PUSH(&profile->timeline.spans) = (struct profile_span){ start, functions[id].cycles, 0, id };
    memcpy(cost_row(&profile->pc_costs, id), costs, sizeof costs);
    memcpy(cost_row(&profile->node_costs, id), costs, sizeof costs);
}

static int open_view(void **state)
{
    static const text_list no_directories;
    uint64_t start = 0;

    (void)state;
    profile = NEW(struct profile);
    profile->run = (struct profile_run){ .core = "750", .core_parameters = "", .timing = "fast" };
    profile->timeline = (struct profile_timeline){ .mhz = 1, .slot_cycles = 10 };
    profile->pc_costs = cost_table_create(COUNT(functions), EVENT_BASIC_COUNT);
    profile->node_costs = cost_table_create(COUNT(functions), EVENT_BASIC_COUNT);
    *ARRAY_PUSH(&profile->events) = "instructions";
    *ARRAY_PUSH(&profile->events) = "cycles";
    *ARRAY_PUSH(&profile->objects) = (struct profile_object){ "app", "", "ppc", 4, true, true, false };
    *ARRAY_PUSH(&profile->processes) = (struct profile_process){ .id = 1, .program = "app" };
    *ARRAY_PUSH(&profile->threads) = (struct profile_thread){ 1, 0, "app" };
    for (uint32_t id = 0; id < COUNT(functions); start += functions[id++].cycles)
        add_function(id, start);
    subject_init(&subject, NULL, profile);
    view_init(&view, &subject, &no_directories);
    return 0;
}

static int close_view(void **state)
{
    (void)state;
    view_free(&view);
    subject_free(&subject);
    profile_free(profile);
    return 0;
}

static struct point across(struct rect rect, double share)
{
    return (struct point){ rect.x + (int)(rect.width * share), rect.y + rect.height / 2 };
}

static struct point in_row(enum pane pane, size_t place, double share)
{
    return across(layout_row(&view.layout.panes[pane], place), share);
}

static struct point at_cycle(double cycle)
{
    return (struct point){ across(view.layout.plot, cycle / RUN_CYCLES).x, in_row(PANE_TIMELINE, 0, 0).y };
}

static uint32_t function_at(struct point point)
{
    return hit_entry(&view, hit_test(&view, point));
}

static void click(struct point point, enum button button, bool is_double)
{
    input_move(&view, point);
    input_press(&view, button, is_double);
    input_release(&view);
}

static void assert_table(uint32_t first, uint32_t second, uint32_t third, uint32_t fourth)
{
    const uint32_t expected[] = { first, second, third, fourth };

    for (size_t row = 0; row < COUNT(expected); row++)
        assert_int_equal(function_at(in_row(PANE_FUNCTIONS, row, 0.5)), expected[row]);
}

static void boxes_are_as_wide_as_their_cost_at_any_scale(void **state)
{
    (void)state;
    for (int scale = 1; scale <= 3; scale++) {
        view_resize(&view, scale * WINDOW_WIDTH, scale * WINDOW_HEIGHT, scale);
        assert_int_equal(function_at(in_row(PANE_FLAME, 1, 0.99)), MAIN);
        assert_int_equal(function_at(in_row(PANE_FLAME, 2, 0.49)), PARSE);
        assert_int_equal(function_at(in_row(PANE_FLAME, 2, 0.51)), WRITE);
        assert_int_equal(function_at(in_row(PANE_FLAME, 2, 0.91)), PROFILE_NONE);
        assert_int_equal(function_at(in_row(PANE_FLAME, 3, 0.29)), READ);
        assert_int_equal(function_at(in_row(PANE_FLAME, 3, 0.31)), PROFILE_NONE);
    }
}

static void the_timeline_gives_what_ran_then(void **state)
{
    (void)state;
    assert_int_equal(function_at(at_cycle(95)), MAIN);
    assert_int_equal(function_at(at_cycle(105)), PARSE);
    assert_int_equal(function_at(at_cycle(595)), READ);
    assert_int_equal(function_at(at_cycle(995)), WRITE);
}

static void nothing_is_hit_outside_the_window_or_below_the_last_row(void **state)
{
    (void)state;
    assert_int_equal(hit_test(&view, (struct point){ -1, -1 }).kind, HIT_NOTHING);
    assert_int_equal(hit_test(&view, (struct point){ WINDOW_WIDTH, WINDOW_HEIGHT / 2 }).kind, HIT_NOTHING);
    assert_int_equal(hit_test(&view, in_row(PANE_FUNCTIONS, COUNT(functions), 0.5)).kind, HIT_NOTHING);
}

static void a_click_selects_in_every_pane(void **state)
{
    const bool inside_parse[] = { [MAIN] = false, [PARSE] = true, [READ] = true, [WRITE] = false };

    (void)state;
    assert_int_equal(view.selected, WRITE);
    click(in_row(PANE_FLAME, 2, 0.2), BUTTON_MAIN, false);
    assert_int_equal(view.selected, PARSE);
    assert_int_equal(view_table_cursor(&view), 2);
    assert_int_equal(function_at(in_row(PANE_CALLERS, 0, 0.5)), MAIN);
    assert_int_equal(function_at(in_row(PANE_CALLEES, 0, 0.5)), READ);
    assert_int_equal(view.callees.items[0].calls, 5);
    assert_int_equal(view.listing_peak, 200);
    assert_memory_equal(view.is_inside, inside_parse, sizeof inside_parse);

    click(in_row(PANE_CALLEES, 0, 0.5), BUTTON_MAIN, false);
    assert_int_equal(view.selected, READ);
    input_key(&view, KEY_BACKSPACE);
    assert_int_equal(view.selected, PARSE);
}

static void a_double_click_zooms_and_the_other_button_undoes_it(void **state)
{
    (void)state;
    click(in_row(PANE_FLAME, 2, 0.2), BUTTON_MAIN, true);
    assert_int_equal(function_at(in_row(PANE_FLAME, 2, 0.99)), PARSE);
    assert_int_equal(function_at(in_row(PANE_FLAME, 3, 0.59)), READ);
    assert_int_equal(function_at(in_row(PANE_FLAME, 3, 0.61)), PROFILE_NONE);
    click(in_row(PANE_FLAME, 2, 0.2), BUTTON_OTHER, false);
    assert_int_equal(function_at(in_row(PANE_FLAME, 2, 0.6)), WRITE);
}

static void titles_and_digits_sort_the_table(void **state)
{
    (void)state;
    assert_table(WRITE, READ, PARSE, MAIN);
    click(across(view.layout.columns[SORT_INCLUSIVE], 0.5), BUTTON_MAIN, false);
    assert_table(MAIN, PARSE, WRITE, READ);
    input_text(&view, "4");
    assert_table(READ, WRITE, PARSE, MAIN);
    input_text(&view, "4");
    assert_table(MAIN, PARSE, WRITE, READ);
    input_text(&view, "1");
    assert_table(MAIN, PARSE, READ, WRITE);
}

static void another_event_weighs_everything_again(void **state)
{
    (void)state;
    click(across(view.layout.event_button, 0.5), BUTTON_MAIN, false);
    assert_table(MAIN, PARSE, READ, WRITE);
    assert_int_equal(function_at(in_row(PANE_FLAME, 2, 0.35)), WRITE); /* From 50 to 60 of 150. */
}

static void a_search_ignores_case_and_counts_nested_matches_once(void **state)
{
    (void)state;
    input_text(&view, "/");
    input_text(&view, "R");
    assert_table(WRITE, READ, PARSE, PROFILE_NONE);
    assert_int_equal(view.match_cost, 900);
    input_text(&view, "\u00e9");
    assert_int_equal(view.table.count, 0);
    input_key(&view, KEY_BACKSPACE);
    input_text(&view, "s");
    input_key(&view, KEY_ENTER);
    assert_int_equal(view.selected, PARSE);
    input_key(&view, KEY_ESCAPE);
    assert_table(WRITE, READ, PARSE, MAIN);
}

static void arrows_walk_the_flame_graph(void **state)
{
    const struct {
        enum key key;
        uint32_t function;
    } steps[] = { { KEY_LEFT, PARSE }, { KEY_DOWN, READ }, { KEY_DOWN, READ }, { KEY_UP, PARSE }, { KEY_UP, MAIN } };

    (void)state;
    input_key(&view, KEY_SHIFT_TAB);
    input_key(&view, KEY_SHIFT_TAB);
    for (size_t i = 0; i < COUNT(steps); i++) {
        input_key(&view, steps[i].key);
        assert_int_equal(view.selected, steps[i].function);
    }
}

static void the_wheel_zooms_around_the_pointer_and_a_drag_stays_within_the_run(void **state)
{
    (void)state;
    input_move(&view, at_cycle(200));
    input_wheel(&view, 100);
    assert_int_equal(function_at(at_cycle(0)), PARSE);
    assert_int_equal(function_at(at_cycle(999)), PARSE);

    input_press(&view, BUTTON_MAIN, false);
    input_move(&view, at_cycle(-1000 * RUN_CYCLES));
    input_release(&view);
    assert_float_equal(view.time.start + view.time.length, RUN_CYCLES, 0.001);
    input_text(&view, "0");
    assert_int_equal(function_at(at_cycle(0)), MAIN);
}

static void help_takes_the_next_key_and_nothing_else_does(void **state)
{
    (void)state;
    input_text(&view, "?");
    assert_true(view.shows_help);
    input_text(&view, "q");
    assert_false(view.shows_help || view.wants_to_quit);
    input_text(&view, "Q");
    assert_true(view.wants_to_quit);
}

static const struct glyph *find_blank_glyph(struct typesetter *typesetter, enum font font, wchar_t character)
{
    static const struct glyph blank = { .advance = DIGIT_WIDTH };

    (void)typesetter, (void)font, (void)character;
    return &blank;
}

/* Its rows have a pixel to spare, which must stay as it was. */
static void paint_and_check_margin(int width, int height)
{
    struct typesetter typesetter = { find_blank_glyph };
    uint32_t *pixels = alloc_zeroed((size_t)(width + 1) * height, sizeof *pixels);

    paint_view(&(struct canvas){ pixels, width + 1, { 0, 0, width, height }, &typesetter }, &view);
    for (int y = 0; y < height; y++) {
        assert_int_not_equal(pixels[y * (width + 1) + width - 1], 0);
        assert_int_equal(pixels[y * (width + 1) + width], 0);
    }
    free(pixels);
}

static void any_input_at_any_size_leaves_a_view_that_can_be_drawn(void **state)
{
    const char letters[] = "?/nem+-01234ar";
    unsigned seed = 1;

    (void)state;
    for (int round = 0; round < 300; round++) {
        int width = 1 + rand_r(&seed) % WINDOW_WIDTH, height = 1 + rand_r(&seed) % WINDOW_HEIGHT;
        view_resize(&view, width, height, 1);
        for (int step = 0; step < 10; step++) {
            input_key(&view, rand_r(&seed) % (KEY_FIND + 1));
            input_text(&view, (char[]){ letters[rand_r(&seed) % (sizeof letters - 1)], 0 });
            input_wheel(&view, rand_r(&seed) % 7 - 3);
            input_press(&view, rand_r(&seed) % 2, rand_r(&seed) % 2);
            input_move(&view, (struct point){ rand_r(&seed) % width, rand_r(&seed) % height });
            input_release(&view);
        }
        paint_and_check_margin(width, height);
    }
}

#define VIEW_TEST(name) cmocka_unit_test_setup_teardown(name, open_view, close_view)

int main(void)
{
    const struct CMUnitTest tests[] = {
        VIEW_TEST(boxes_are_as_wide_as_their_cost_at_any_scale),
        VIEW_TEST(the_timeline_gives_what_ran_then),
        VIEW_TEST(nothing_is_hit_outside_the_window_or_below_the_last_row),
        VIEW_TEST(a_click_selects_in_every_pane),
        VIEW_TEST(a_double_click_zooms_and_the_other_button_undoes_it),
        VIEW_TEST(titles_and_digits_sort_the_table),
        VIEW_TEST(another_event_weighs_everything_again),
        VIEW_TEST(a_search_ignores_case_and_counts_nested_matches_once),
        VIEW_TEST(arrows_walk_the_flame_graph),
        VIEW_TEST(the_wheel_zooms_around_the_pointer_and_a_drag_stays_within_the_run),
        VIEW_TEST(help_takes_the_next_key_and_nothing_else_does),
        VIEW_TEST(any_input_at_any_size_leaves_a_view_that_can_be_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
