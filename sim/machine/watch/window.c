/* Moves a window from one edge to the next, on the clock of a Linux program or of a board. */
#include "sim/machine/watch/window.h"

#include "cpu/timing/core/core.h"
#include "profile/model/runs.h"
#include "sim/board/endings/verdict.h"
#include "sim/board/run/profile_details.h"
#include "support/base/alloc.h"

enum {
    PATIENCE_SECONDS = 10, /* Of guest time. A server never ends, so a misspelt name must show before the end. */
};

/* ---- The clock ---- */

/* The time since the run started, in both units. */
static struct guest_duration now(const struct window *window)
{
    uint64_t cycles = engine_elapsed_cycles(window->engine);

    if (window->firmware)
        return (struct guest_duration){ board_clock_time(&window->firmware->clock, cycles), cycles };
    return (struct guest_duration){ (uint128)cycles * NANOSECONDS_PER_MICROSECOND / window->guest->core->mhz, cycles };
}

static uint64_t edge_cycle(const struct window *window)
{
    struct guest_duration edge = window->edge;

    if (window->firmware)
        return verdict_cycle_at(window->firmware, edge);
    if (edge.nanoseconds != 0)
        return MIN(howmany((uint128)edge.nanoseconds * window->guest->core->mhz, NANOSECONDS_PER_MICROSECOND),
                   CYCLE_NEVER);
    return edge.cycles != 0 ? edge.cycles : CYCLE_NEVER;
}

/* Has the run stop a duration after a time that is given in both units. A duration of zeros sets no edge. */
static void set_edge(struct window *window, struct guest_duration from, struct guest_duration duration)
{
    window->edge = (struct guest_duration){
        .nanoseconds = duration.nanoseconds != 0 ? from.nanoseconds + duration.nanoseconds : 0,
        .cycles = duration.cycles != 0 ? from.cycles + duration.cycles : 0,
    };
    if (!window->firmware) {
        engine_pause_at_cycle(window->engine, edge_cycle(window));
    } else if (window->state == WINDOW_OPEN) {
        window->firmware->window_start = (struct guest_duration){ 0 };
        window->firmware->window_end = window->edge;
    } else {
        window->firmware->window_start = window->edge;
    }
}

static bool is_at_edge(const struct window *window)
{
    return guest_duration_is_given(window->edge) && engine_elapsed_cycles(window->engine) >= edge_cycle(window);
}

/* ---- From one edge to the next ---- */

/* The end is reckoned from when the window was due, so that one window can begin just where another has ended. */
static void open_window(struct window *window)
{
    window->state = WINDOW_OPEN;
    window->opened = now(window);
    if (window->edge.nanoseconds != 0)
        window->opened.nanoseconds = window->edge.nanoseconds;
    if (window->edge.cycles != 0)
        window->opened.cycles = window->edge.cycles;
    engine_open_window(window->engine);
    if (window->firmware)
        firmware_clear_counts(window->firmware);
    set_edge(window, window->opened, window->options->stop_after);
}

static void await_time(struct window *window)
{
    window->state = WINDOW_AWAITS_TIME;
    set_edge(window, now(window), window->options->start_after);
}

static void pass_start_code(struct window *window)
{
    if (guest_duration_is_given(window->options->start_after)) {
        await_time(window);
        return;
    }
    open_window(window);
    if (window->code.is_at_entry)
        engine_count_entry(window->engine, window->platform->operations->running_thread(window->platform).code);
    if (window->code.is_at_entry && window->firmware)
        firmware_count_entry(window->firmware);
}

/* Code that is not counted is spared detailed timing. Firmware keeps it, since what firmware does depends on its pace.
 */
static void await_code(struct window *window)
{
    const text_list *patterns = &window->options->start_at;
    bool may_hurry = window->guest->timing == LEVEL_DETAILED && !window->firmware;

    window->state = WINDOW_AWAITS_CODE;
    window->code = (struct start_code){
        .selection = { patterns->items, patterns->count, .catalog = window->catalog },
        .address_mask = window->guest->arch->address_mask,
    };
    engine_await_code(window->engine, (struct awaited_code){ start_code_find, &window->code, may_hurry });
}

bool window_start(struct window *window, struct error *err)
{
    const struct window_options *options = window->options;

    if (window->firmware)
        window->firmware->has_window_end = guest_duration_is_given(options->stop_after);
    if (options->start_at.count > 0)
        await_code(window);
    else if (guest_duration_is_given(options->start_after))
        await_time(window);
    else
        set_edge(window, window->opened, options->stop_after);

    /* A Linux program may still load or execute what has the code. */
    return !window->firmware || window->state != WINDOW_AWAITS_CODE || start_code_check(&window->code, err);
}

static void look_for_typo(struct window *window)
{
    struct error err;

    if (window->has_looked_for_typo || now(window).nanoseconds / NANOSECONDS_PER_SECOND < PATIENCE_SECONDS)
        return;
    window->has_looked_for_typo = true;
    if (!start_code_check(&window->code, &err)) {
        char *warning =
            alloc_printf("still waiting after %d s of guest time. So far, %s", PATIENCE_SECONDS, err.message);
        window->warn(warning);
        free(warning);
    }
}

bool window_follow(struct window *window)
{
    if (window->state == WINDOW_AWAITS_CODE && engine_is_awaiting_code(window->engine))
        look_for_typo(window);
    else if (window->state == WINDOW_AWAITS_CODE)
        pass_start_code(window);
    if (window->state == WINDOW_AWAITS_TIME && is_at_edge(window))
        open_window(window);
    return window->state != WINDOW_OPEN || window->firmware || !is_at_edge(window);
}

/* ---- The outcome ---- */

void window_prepare_profile(struct window *window)
{
    if (window->state == WINDOW_OPEN)
        return;
    engine_clear_counts(window->engine);
    if (window->firmware)
        firmware_clear_counts(window->firmware);
}

enum profile_ending window_judge_ending(const struct window *window, enum profile_ending ending)
{
    if (!ending_is_intended(ending))
        return ending;
    if (window->state != WINDOW_OPEN)
        return ENDING_NO_WINDOW;
    return guest_duration_is_given(window->edge) && !is_at_edge(window) ? ENDING_SHORT_WINDOW : ending;
}

/* The time since a moment, in the unit of the edge and to about four digits. Release it with free. */
static char *time_since(const struct window *window, struct guest_duration start)
{
    const uint64_t most_digits = 9999;
    struct guest_duration end = now(window);
    uint64_t nanoseconds = end.nanoseconds - start.nanoseconds, unit = 1;

    if (window->edge.cycles != 0)
        return duration_text((struct guest_duration){ .cycles = end.cycles - start.cycles });
    while (nanoseconds / unit > most_digits)
        unit *= 10;
    return duration_text((struct guest_duration){ .nanoseconds = nanoseconds / unit * unit });
}

static bool refuse_unreached_code(struct window *window, struct error *err)
{
    const text_list *patterns = &window->options->start_at;

    if (!start_code_check(&window->code, err))
        return false;
    error_set(err, "the window never opened, as '%.200s'%s of --start-at did not run", patterns->items[0],
              patterns->count > 1 ? " and the others" : "");
    if (window->code.names_ifunc)
        return error_append(err, ": it only picks one of several routines (an ifunc); name that routine, or a caller");
    return error_append(err, "; profile the whole run to see which functions do");
}

static bool refuse_unreached_time(const struct window *window, struct error *err)
{
    struct guest_duration delay = window->options->start_after;
    struct guest_duration start = { window->edge.nanoseconds - delay.nanoseconds, window->edge.cycles - delay.cycles };
    char *passed = time_since(window, start), *asked = duration_text(delay);

    error_set(err,
              "the window never opened, as the run lasted only %s%s; give less than --start-after %s, or make "
              "the run longer",
              passed, window->options->start_at.count > 0 ? " after --start-at" : "", asked);
    free(passed);
    free(asked);
    return false;
}

bool window_check(struct window *window, struct error *err)
{
    if (window->state == WINDOW_AWAITS_CODE)
        return refuse_unreached_code(window, err);
    return window->state == WINDOW_OPEN || refuse_unreached_time(window, err);
}

void window_warn_if_short(const struct window *window, enum profile_ending ending)
{
    if (window_judge_ending(window, ending) != ENDING_SHORT_WINDOW)
        return;

    char *passed = time_since(window, window->opened), *asked = duration_text(window->options->stop_after);
    char *warning = alloc_printf("the run ended %s into its window of %s, so `sim diff` will not pass it; give a "
                                 "shorter --stop-after, or make the run longer",
                                 passed, asked);
    window->warn(warning);
    free(warning);
    free(passed);
    free(asked);
}

void window_free(struct window *window)
{
    start_code_free(&window->code);
}
