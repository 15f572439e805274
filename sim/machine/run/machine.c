#include "sim/machine/run/machine.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "profile/collect/build.h"
#include "profile/collect/families.h"
#include "profile/collect/places.h"
#include "profile/model/names.h"
#include "sim/board/platform.h"
#include "sim/gdb/stub.h"
#include "sim/host/progress.h"
#include "sim/host/stop_request.h"
#include "sim/layer/by_name.h"
#include "sim/layer/outcome.h"
#include "sim/linux/system/platform.h"
#include "sim/machine/watch/only.h"
#include "sim/machine/watch/trace.h"
#include "sim/platform/locate.h"
#include "support/base/alloc.h"
#include "support/text/suggest.h"

struct machine {
    const struct machine_options *options;
    struct program_options process; /* With what only the machine can fill in. */
    bool is_firmware;
    struct board board;
    struct core core;
    struct guest guest;
    struct catalog catalog;
    struct program_location location;
    struct layer *layer;
    struct trace trace;
    struct only only;
    struct code_watch code_watch;
    struct engine *engine;
    struct platform *platform;
    struct gdb_stub *debugger; /* Or null. */
    struct progress progress;
    struct run_ending ending;
};

bool machine_check_stop_symbol(const struct machine *machine, struct error *err)
{
    const struct catalog *catalog = &machine->catalog;
    if (!catalog->stop_symbol)
        return true;
    ARRAY_FOR_EACH (object, &catalog->objects)
        if ((*object)->has_stop_symbol)
            return true;

    struct suggestion suggestion = { .typed = catalog->stop_symbol };
    ARRAY_FOR_EACH (object, &catalog->objects)
        ARRAY_FOR_EACH (symbol, &(*object)->image->symbols)
            suggestion_offer(&suggestion, symbol->name);

    const struct image *program = catalog->objects.items[0]->image;
    error_set(err, "--stop-at: %s %s no code symbol '%s'", program->name,
              program->interpreter ? "and the libraries that it loaded have" : "has", catalog->stop_symbol);
    if (suggestion.nearest) {
        char *nearest = display_text(suggestion.nearest);
        error_append(err, " (did you mean %s?)", nearest);
        free(nearest);
    }
    return error_append(err, "; give a name as nm lists it");
}

static bool choose_board(struct machine *machine, const struct image *program, struct error *err)
{
    const struct machine_options *options = machine->options;

    machine->is_firmware = options->board || options->loads.count > 0 || firmware_is_evident(program);
    if (!machine->is_firmware)
        return true;
    if (!program->guest.arch->bare_model || program->interpreter)
        return error_set_kind(err, ERROR_CANNOT_RUN, "%s is %s, and no board runs such; leave out --board and --load",
                              program->name, program->interpreter ? "dynamically linked" : "a 64-bit program");
    return board_load(&machine->board, options->board ? options->board : "generic", err);
}

static bool fail_for_core(const struct machine *machine, const struct image *program, struct error *err)
{
    error_set(err, "%s is %sbuilt for a Cortex-M, but ", program->name, program->is_for_microcontroller ? "" : "not ");
    if (machine->options->core.name_or_path)
        return error_append(err, "the core is %s; try --core %s", machine->core.name, program->default_core);
    return error_append(err, "the board %s has the core %s; choose another board, or leave out --board",
                        machine->board.name, machine->core.name);
}

static bool choose_processor(struct machine *machine, const struct image *program, struct error *err)
{
    struct core_request request = machine->options->core;
    enum timing_level timing = machine->options->timing;

    if (!request.name_or_path)
        request.name_or_path = machine->board.core ? machine->board.core : program->default_core;
    request.board_overrides = (const char *const *)machine->board.overrides.items;
    request.board_override_count = machine->board.overrides.count;
    if (!core_choose(&machine->core, &request, program->guest.arch, err))
        return false;
    if (core_is_microcontroller(&machine->core) != program->is_for_microcontroller)
        return fail_for_core(machine, program, err);

    machine->guest = program->guest;
    machine->guest.core = &machine->core;
    machine->guest.has_detailed_timing = timing == LEVEL_DETAILED || (timing == LEVEL_DEFAULT && machine->is_firmware);
    machine->guest.model = machine->is_firmware ? program->guest.arch->bare_model(&machine->core) : NULL;
    machine->guest.measures_stacks = machine->is_firmware && machine->options->engine.profile;
    return true;
}

static struct profile *profile_so_far(struct machine *machine);

static void hand_over_part(void *context, const char *label)
{
    struct machine *machine = context;

    machine->ending.reason = ENDING_DUMP;
    struct profile *part = profile_so_far(machine);
    machine->options->on_part(machine->options->part_context, part, label);
    profile_free(part);
}

static void choose_what_to_count(struct machine *machine, struct engine_options *choices)
{
    const struct machine_options *options = machine->options;

    machine->only.selection = (struct selection){ options->only, options->only_count, .catalog = &machine->catalog };
    if (options->only_count > 0)
        choices->only = only_hooks(&machine->only);
    choices->families = (struct function_families){ family_key_in_catalog, &machine->catalog };
    choices->on_dump = hand_over_part;
    choices->dump_context = machine;
}

static void start_engine(struct machine *machine, struct engine_options options)
{
    if (machine->options->trace) {
        machine->trace.out = machine->options->trace;
        options.on_retire = trace_block;
        options.retire_context = &machine->trace;
    }
    options.debugger = machine->debugger ? gdb_stub_hooks(machine->debugger) : NULL;
    options.watcher = code_watch_hooks(&machine->code_watch);
    choose_what_to_count(machine, &options);
    machine->engine = engine_create(&machine->guest, &options);

    const char *why_no_jit = engine_why_no_jit(machine->engine);
    if (why_no_jit) {
        char *warning =
            alloc_printf("using the interpreter, which is slower but gives the same results: %s", why_no_jit);
        machine->options->process.warn(warning);
        free(warning);
    }
}

/* These two take over the image. */
static bool start_linux(struct machine *machine, struct image *program, struct error *err)
{
    start_engine(machine, machine->options->engine);
    machine->platform =
        linux_create(&machine->process, &machine->guest, machine->engine, &machine->catalog, program, err);
    return machine->platform != NULL;
}

static bool start_firmware(struct machine *machine, struct image *program, struct error *err)
{
    struct engine_options options = machine->options->engine;
    const struct image *image = catalog_enter(&machine->catalog, program)->image;

    machine->platform = firmware_create(&machine->process, &machine->board, image, &machine->guest,
                                        &machine->options->loads, &options, err);
    if (!machine->platform)
        return false;
    start_engine(machine, options);
    return firmware_start(machine->platform, &machine->guest, machine->engine, &machine->catalog, err);
}

static bool start_platform(struct machine *machine, struct image *program, struct error *err)
{
    machine->process = machine->options->process;
    machine->process.location = &machine->location;
    machine->process.progress = &machine->progress;
    machine->process.layer = machine->layer;
    if (machine->debugger)
        machine->process.death_watch = (struct death_watch){ gdb_stub_report_death, machine->debugger };

    bool has_started =
        machine->is_firmware ? start_firmware(machine, program, err) : start_linux(machine, program, err);
    machine->trace.platform = machine->platform;
    machine->trace.arch = machine->guest.arch;
    return has_started;
}

static bool start_debugger(struct machine *machine, struct error *err)
{
    const struct machine_options *options = machine->options;

    if (options->gdb.is_wanted)
        machine->debugger = gdb_stub_create(options->gdb.port, options->process.warn, err);
    return !options->gdb.is_wanted || machine->debugger;
}

static bool start_layer(struct machine *machine, struct error *err)
{
    const struct program_options *options = &machine->options->process;
    struct layer_request request = {
        .repeatable = options->repeatable,
        .writes_root = options->writes_root,
        .is_isolated = options->is_isolated,
        .root = machine->location.root,
        .arguments = options->arguments,
        .output_directory = options->output_directory,
    };
    struct layer_scope scope;
    bool ok = layer_scope_choose(&scope, &request, err);

    machine->layer = layer_create(scope);
    return ok;
}

static void note_debug_file(void *context, const char *path)
{
    const struct machine *machine = context;
    layer_record_read_by_name(machine->layer, path);
}

static bool launch_program(struct machine *machine, struct error *err)
{
    const struct program_options *options = &machine->options->process;
    struct image *program = program_locate(options->path, options->sysroot, &machine->location, err);
    if (!program)
        return false;

    machine->catalog.debug_search = (struct debug_search){
        .root = machine->location.root ? machine->location.root->directory : NULL,
        .directories = machine->options->debug_directories,
        .directory_count = machine->options->debug_directory_count,
        .on_try = note_debug_file,
        .try_context = machine,
        .warn = options->warn,
    };
    if (!choose_board(machine, program, err) || !choose_processor(machine, program, err) ||
        !start_layer(machine, err) || !start_debugger(machine, err) ||
        !code_watch_start(&machine->code_watch, &machine->options->code_watch, machine->guest.arch, &machine->catalog,
                          err)) {
        image_close(program);
        return false;
    }
    return start_platform(machine, program, err);
}

static bool has_libraries(const struct machine *machine)
{
    return machine->catalog.objects.items[0]->image->interpreter != NULL;
}

struct machine *machine_create(const struct machine_options *options, struct error *err)
{
    struct machine *machine = NEW(struct machine);
    machine->options = options;
    machine->catalog.stop_symbol = options->stop_symbol;

    if (launch_program(machine, err) && (has_libraries(machine) || machine_check_stop_symbol(machine, err)))
        return machine;
    machine_destroy(machine);
    return NULL;
}

void machine_destroy(struct machine *machine)
{
    if (machine->platform)
        machine->platform->operations->destroy(machine->platform);
    engine_destroy(machine->engine);
    gdb_stub_destroy(machine->debugger);
    board_free(&machine->board);
    only_free(&machine->only);
    code_watch_free(&machine->code_watch);
    catalog_free(&machine->catalog);
    layer_destroy(machine->layer);
    program_location_free(&machine->location);
    trace_free(&machine->trace);
    free(machine);
}

/* Returns false, to say that the run is over. */
static bool end_run(struct machine *machine, enum profile_ending reason, unsigned code)
{
    machine->ending = (struct run_ending){ reason, code };
    return false;
}

static bool may_go_on(struct machine *machine)
{
    uint64_t limit = machine->options->engine.max_instructions;
    int request = stop_request_signal();

    if (limit && engine_clock(machine->engine).instructions >= limit)
        return end_run(machine, ENDING_INSTRUCTION_LIMIT, 0);
    if (request == SIGALRM && machine->options->timeout > 0)
        return end_run(machine, ENDING_TIMEOUT, 0);
    if (request)
        return end_run(machine, ENDING_INTERRUPTED, request);
    return true;
}

struct machine_outcome machine_run(struct machine *machine)
{
    stop_request_listen(machine->options->timeout);
    if (machine->debugger)
        gdb_stub_attach(machine->debugger, machine->platform, machine->engine, &machine->guest);
    if (machine->options->shows_progress)
        progress_start(&machine->progress);
    while (machine->platform->operations->step(machine->platform, &machine->ending) && may_go_on(machine)) {
        progress_update(&machine->progress, engine_clock(machine->engine));
        if (machine->debugger)
            gdb_stub_poll(machine->debugger);
    }
    if (machine->debugger)
        gdb_stub_report_ending(machine->debugger, machine->ending);
    progress_make_way(&machine->progress, "\n", 1);
    stop_request_finish();
    return (struct machine_outcome){ machine->ending, engine_clock(machine->engine) };
}

bool machine_is_firmware(const struct machine *machine)
{
    return machine->is_firmware;
}

bool machine_has_detailed_timing(const struct machine *machine)
{
    return machine->guest.has_detailed_timing;
}

bool machine_check_selection(const struct machine *machine, struct error *err)
{
    bool has_profiled_code = machine->options->engine.profile && engine_clock(machine->engine).instructions > 0;

    return selection_check(&machine->only.selection, "--only", err) &&
           (!has_profiled_code || only_check(&machine->only, err)) &&
           selection_check(&machine->code_watch.dumped, "--dump-code", err);
}

bool machine_finish_files(struct machine *machine, bool is_quiet, struct error *err)
{
    return layer_finish(machine->layer, machine->options->process.warn, is_quiet, err);
}

const char *machine_postmortem(const struct machine *machine)
{
    return machine->platform->operations->postmortem(machine->platform);
}

__attribute__((format(printf, 2, 3))) static void add_option(struct profile *profile, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = alloc_vprintf(format, arguments);
    va_end(arguments);
    *ARRAY_PUSH(&profile->options) = profile_keep_string(profile, text);
    free(text);
}

/* No path may be among them, since a profile is the same wherever it is made. */
static void describe_options(const struct machine_options *options, struct profile *profile)
{
    if (!options->process.repeatable)
        add_option(profile, "exec");
    if (options->process.seed != 0)
        add_option(profile, "--seed %" PRIu64, options->process.seed);
    if (options->process.date->offset != 0)
        add_option(profile, "--date %s", start_date_text(options->process.date).text);
    if (options->engine.max_instructions != 0)
        add_option(profile, "--max-instructions %" PRIu64, options->engine.max_instructions);
    if (options->stop_symbol)
        add_option(profile, "--stop-at %s", options->stop_symbol);
    for (size_t i = 0; i < options->only_count; i++)
        add_option(profile, "--only %s", options->only[i]);
    if (options->engine.starts_uninstrumented)
        add_option(profile, "--instr-atstart no");
    if (options->engine.starts_uncollected)
        add_option(profile, "--collect-atstart no");
}

static struct profile *profile_so_far(struct machine *machine)
{
    char *parameters = core_text(&machine->core);
    struct profile_run run = {
        .core = machine->core.name,
        .model_version = machine->core.version,
        .core_parameters = parameters,
        .timing = machine->guest.has_detailed_timing ? "detailed" : "fast",
        .ending = machine->ending.reason,
        .ending_code = machine->ending.code,
    };
    struct engine_counts counts = engine_counts(machine->engine);
    struct profile *profile = profile_build(&counts, &machine->catalog, &run);

    only_finish_profile(&machine->only, profile);
    profile->timeline.mhz = machine->core.mhz;
    describe_options(machine->options, profile);
    profile_add_places(profile, &machine->catalog, machine->options->process.warn);
    machine->platform->operations->describe(machine->platform, profile);
    free(parameters);
    return profile;
}

struct profile *machine_profile(struct machine *machine)
{
    engine_discard_code(machine->engine);
    return profile_so_far(machine);
}
