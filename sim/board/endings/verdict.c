/* Joins the options of docs/firmware/verdict.md with what the judge finds. endings.c words the result. */
#include "sim/board/endings/verdict.h"

#include <string.h>

#include "cpu/engine/lifecycle.h"
#include "sim/board/endings/endings.h"

enum {
    LOOK_INTERVAL = 1 << 16, /* The least cycles between two looks for a loop that interrupts still reach. */
};

/* --stop-after does what --run-for does, but its time is known only once the window has opened. */
static struct guest_duration time_limit(const struct firmware *f)
{
    return f->has_window_end ? f->window_end : f->options->verdict.run_for;
}

static bool has_time_limit(const struct firmware *f)
{
    return guest_duration_is_given(time_limit(f));
}

static bool ends_at_expected_text(const struct firmware *f)
{
    return !has_time_limit(f) && !f->has_window_end;
}

/* The run is to end at the instruction that has printed the text. */
static void end_turn(void *context)
{
    engine_end_turn(((struct firmware *)context)->engine);
}

bool verdict_start(struct firmware *f, struct error *err)
{
    const struct verdict_options *options = &f->options->verdict;

    ARRAY_FOR_EACH (text, &options->expected_texts)
        expectation_add(&f->expectation, *text);
    f->expectation.on_met = ends_at_expected_text(f) ? end_turn : NULL;
    f->expectation.context = f;
    f->console.expectation = &f->expectation;
    f->judge = (struct judge){
        .processor = f->processor, .layout = &f->layout, .map = &f->map, .fail_symbols = &options->fail_symbols
    };
    return judge_start(&f->judge, err);
}

void verdict_free(struct firmware *f)
{
    expectation_free(&f->expectation);
    judge_free(&f->judge);
    free(f->chain.first_fault);
}

uint64_t verdict_cycle_at(const struct firmware *f, struct guest_duration time)
{
    if (time.nanoseconds != 0)
        return board_clock_cycle_at(&f->clock, time.nanoseconds);
    return time.cycles != 0 ? time.cycles : CYCLE_NEVER;
}

uint64_t verdict_last_cycle(const struct firmware *f)
{
    return verdict_cycle_at(f, time_limit(f));
}

static const struct context *running_context(const struct firmware *f)
{
    return engine_context(f->engine, engine_current_context(f->processor->thread));
}

/*
 * A handler that blinks a light never comes to a final loop, so it shows only by being where the time runs out. Outside
 * a severe fault, an interrupt's handler that happens to be running then says nothing.
 */
static struct run_ending judge_last_cycle(struct firmware *f)
{
    struct run_ending ending;

    memset(f->next_look, 0, sizeof f->next_look);
    if (!verdict_look_for_halt(f, &ending))
        return ending;
    if (f->failed_boots > 1)
        return end_after_failed_boots(f);
    endings_show_escalation(f);
    if (endings_is_in_fault_handler(f) && f->has_had_severe_fault)
        return end_in_fault_handler(f);
    if (running_context(f)->kind != ROOT_INTERRUPT && judge_find_error_handler(&f->judge))
        return end_in_loop(f, LOOP_IN_ERROR_HANDLER);
    return (struct run_ending){ f->has_window_end ? ENDING_STOP_AFTER : ENDING_RUN_FOR, 0 };
}

bool verdict_check_goal(struct firmware *f, struct run_ending *ending)
{
    if (ends_at_expected_text(f))
        return !expectation_is_met(&f->expectation) || end_with(ending, (struct run_ending){ ENDING_EXPECTED_TEXT, 0 });
    return processor_now(f->processor) < verdict_last_cycle(f) || end_with(ending, judge_last_cycle(f));
}

bool verdict_follow_stop(struct firmware *f, uint64_t address, struct run_ending *ending)
{
    const char *failure;

    if (!judge_pass_milestone(&f->judge, address, &failure))
        return end_with(ending, (struct run_ending){ ENDING_STOP_SYMBOL, 0 });
    return !failure || end_with(ending, end_at_fail_symbol(f, failure));
}

bool verdict_follow_trap(struct firmware *f, struct run_ending *ending)
{
    return !f->judge.progress.has_called_exit || end_with(ending, end_in_loop(f, judge_loop(&f->judge)));
}

bool verdict_follow_final_loop(struct firmware *f, struct run_ending *ending)
{
    if (endings_is_in_fault_handler(f))
        return end_with(ending, end_in_fault_handler(f));

    enum loop_meaning meaning = judge_loop(&f->judge);
    bool is_excused = meaning == LOOP_IS_SUSPECT && expectation_is_met(&f->expectation);
    f->outlasts_final_loop = has_time_limit(f) && (meaning == LOOP_IS_DONE || meaning == LOOP_MAY_WAIT || is_excused);
    return f->outlasts_final_loop || end_with(ending, end_in_loop(f, meaning));
}

/* A wait for more input is no failure, and neither is any wait once the expected text has come. */
bool verdict_follow_spin(struct firmware *f, struct run_ending *ending)
{
    f->outlasts_final_loop =
        has_time_limit(f) && (serial_has_ended(&f->terminal) || expectation_is_met(&f->expectation));
    return f->outlasts_final_loop || end_with(ending, end_in_spin(f));
}

/*
 * Most loops that interrupts reach are sound, since the handlers do the work. One with interrupts masked is a halt if
 * the mask stops a scheduler, or if all that an interrupt can do is to wake it.
 */
bool verdict_look_for_halt(struct firmware *f, struct run_ending *ending)
{
    struct processor *p = f->processor;
    enum root_kind kind = running_context(f)->kind;
    uint64_t now = processor_now(p), *next_look = &f->next_look[engine_current_context(p->thread) % LOOKED_CONTEXTS];

    if (now < *next_look || f->outlasts_final_loop)
        return true;
    *next_look = now + LOOK_INTERVAL;

    enum endless_loop loop = engine_find_endless_loop(f->engine, p->thread);
    if (loop == LOOP_NONE)
        return true;
    if (endings_is_in_fault_handler(f) && loop == LOOP_EMPTY)
        return end_with(ending, end_in_fault_handler(f));
    if (loop == LOOP_EMPTY && p->cpu->is_uninterruptible && p->model->masks_interrupts(p))
        return verdict_follow_final_loop(f, ending);

    enum loop_meaning meaning = judge_loop(&f->judge);
    bool is_halt =
        meaning == LOOP_AFTER_BAD_EXIT || meaning == LOOP_IN_ERROR_HANDLER ||
        (loop == LOOP_EMPTY && (meaning == LOOP_IS_HANDLER || (meaning == LOOP_IS_MASKED && kind == ROOT_TASK)));
    if (!is_halt)
        return true;
    return end_with(ending, endings_is_in_fault_handler(f) ? end_in_fault_handler(f) : end_in_loop(f, meaning));
}
