/* Steps the platform until it ends the run, a limit is reached, or someone asks for a stop. */
#include "sim/machine/run/running.h"

#include "cpu/engine/pauses.h"
#include "sim/board/state.h"
#include "sim/machine/run/verdict.h"

/* The counts at which a run stops. */
struct deadline {
    uint64_t instructions, cycles;
};

static uint64_t add_saturating(uint64_t now, uint64_t more)
{
    return more < NO_LIMIT - now ? now + more : NO_LIMIT;
}

/* Returns false, to say that the run does not go on. */
static bool stop_run(struct machine *machine, enum profile_ending reason)
{
    machine->ending = (struct run_ending){ reason, 0 };
    return false;
}

/* A script may fail and leave its server running. The end of the window must not hide that. */
static bool stop_at_end_of_window(struct machine *machine)
{
    if (!machine->platform->operations->has_failed(machine->platform, &machine->ending))
        stop_run(machine, ENDING_STOP_AFTER);
    return false;
}

/* Whether the run may take another step. If not, it sets the machine's ending. */
static bool may_step(struct machine *machine, struct deadline deadline)
{
    uint64_t instructions = engine_clock(machine->engine).instructions;
    uint64_t limit = machine->options->engine.max_instructions;

    if (!window_follow(&machine->window))
        return stop_at_end_of_window(machine);
    if (limit != 0 && instructions >= limit)
        return stop_run(machine, ENDING_INSTRUCTION_LIMIT);
    if (atomic_load(&machine->must_pause)) {
        atomic_store(&machine->must_pause, false);
        return stop_run(machine, ENDING_INTERRUPTED);
    }
    if (instructions >= deadline.instructions || machine_cycles(machine) >= deadline.cycles)
        return stop_run(machine, ENDING_DUMP);
    return true;
}

static void take_steps(struct machine *machine, struct deadline deadline)
{
    const struct machine_options *options = machine->options;
    struct platform *platform = machine->platform;
    bool goes_on = may_step(machine, deadline);

    while (goes_on) {
        goes_on = platform->operations->step(platform, deadline.cycles, &machine->ending) &&
                  may_step(machine, deadline) &&
                  (!options->supervise ||
                   options->supervise(options->supervisor, engine_clock(machine->engine), &machine->ending));
    }
}

/* Null once the process that was started has ended. */
static struct engine_space *first_space(const struct machine *machine)
{
    struct platform_thread thread;
    bool has_thread = machine->platform->operations->thread_at(machine->platform, 0, &thread);

    return has_thread ? engine_thread_space(thread.code) : NULL;
}

static void place_stops(struct machine *machine, struct engine_space *space, uint64_t address)
{
    if (address != NO_LIMIT)
        engine_stop_at(machine->engine, space, address);
    ARRAY_FOR_EACH (call, &machine->open_calls)
        engine_stop_at(machine->engine, space, call->return_address);
}

static void remove_stops(struct machine *machine, struct engine_space *space, uint64_t address)
{
    engine_remove_stop(space, address);
    ARRAY_FOR_EACH (call, &machine->open_calls)
        engine_remove_stop(space, call->return_address);
}

void machine_run(struct machine *machine, struct run_limits limits)
{
    struct engine *engine = machine->engine;
    struct deadline deadline = {
        add_saturating(engine_clock(engine).instructions, limits.instructions),
        add_saturating(machine_cycles(machine), limits.cycles),
    };
    bool has_address = limits.address != NO_LIMIT || machine->open_calls.count > 0;

    if (has_address || limits.instructions != NO_LIMIT || limits.cycles != NO_LIMIT)
        engine_prepare_to_pause(engine);
    engine_pause_at_instruction(engine, deadline.instructions);
    if (has_address && first_space(machine))
        place_stops(machine, first_space(machine), limits.address);

    take_steps(machine, deadline);
    machine_check_expectation(machine);

    if (has_address && first_space(machine))
        remove_stops(machine, first_space(machine), limits.address);
    if (machine->is_firmware)
        console_flush(&firmware_in(machine->platform)->console);
}

void machine_wake(struct machine *machine)
{
    if (machine->is_firmware && firmware_in(machine->platform)->processor->state == PROCESSOR_ASLEEP)
        firmware_in(machine->platform)->processor->state = PROCESSOR_RUNNING;
}

bool machine_can_go_on(const struct machine *machine)
{
    enum profile_ending reason = machine->ending.reason;

    return reason == ENDING_STOP_SYMBOL || reason == ENDING_DUMP || reason == ENDING_INTERRUPTED ||
           reason == ENDING_FINAL_LOOP || reason == ENDING_MASKED_LOOP || reason == ENDING_UNKNOWN_LOOP;
}

bool machine_current_thread(const struct machine *machine, struct platform_thread *thread, struct error *err)
{
    const struct platform *platform = machine->platform;
    const struct engine_thread *last = platform->operations->running_thread(platform).code;

    for (size_t index = 0; platform->operations->thread_at(platform, index, thread); index++) {
        if (thread->code == last)
            return true;
    }
    return platform->operations->thread_at(platform, 0, thread) ||
           error_set(err, "the program has ended, and its memory and registers with it; stop it earlier, as at exit");
}

uint64_t machine_cycles(const struct machine *machine)
{
    return machine->platform->operations->cycles(machine->platform);
}

const char *machine_postmortem(const struct machine *machine)
{
    return machine->platform->operations->postmortem(machine->platform);
}
