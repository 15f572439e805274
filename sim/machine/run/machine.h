/* One run of one program: loads it, runs it to its end, and hands over what was counted. */
#pragma once

#include "cpu/timing/core/choice.h"
#include "profile/model/profile.h"
#include "sim/machine/watch/code_watch.h"
#include "sim/platform/options.h"
#include "sim/platform/platform.h"

struct machine;

enum timing_level {
    LEVEL_DEFAULT, /* Detailed for firmware, and otherwise fast. */
    LEVEL_FAST,
    LEVEL_DETAILED,
};

struct debugger_request {
    bool is_wanted;
    uint16_t port; /* 0 for any free one. */
};

struct machine_options {
    struct program_options process;
    struct engine_options engine;
    struct core_request core; /* With no name, the program's default core. */
    const char *board;        /* Null, or a name or a file. */
    text_list loads;          /* Raw images, as FILE@ADDRESS. */
    enum timing_level timing;
    const char *stop_symbol; /* Or null. */
    const char *const *debug_directories;
    size_t debug_directory_count;
    FILE *trace;             /* Null, or where to print each instruction. */
    double timeout;          /* In host seconds, or 0. */
    const char *const *only; /* Globs that name the functions to count in. */
    size_t only_count;
    struct debugger_request gdb;
    struct code_watch_request code_watch;
    bool shows_progress; /* On a terminal. */

    /* Called with the counts so far when the guest asks for a dump. The label is the guest's, and may be empty. */
    void (*on_part)(void *context, const struct profile *part, const char *label);
    void *part_context;
};

struct machine_outcome {
    struct run_ending ending;
    struct cost total;
};

/* The options must outlive the machine. */
struct machine *machine_create(const struct machine_options *options, struct error *err);
void machine_destroy(struct machine *machine);

bool machine_is_firmware(const struct machine *machine);
bool machine_has_detailed_timing(const struct machine *machine);

/* Call it once. */
struct machine_outcome machine_run(struct machine *machine);

/* Fails if no object so far has the stop symbol. For a dynamically linked program, only the end of the run tells. */
bool machine_check_stop_symbol(const struct machine *machine, struct error *err);

/* After the run and its profile: whether each pattern has matched a function, and something was counted. */
bool machine_check_selection(const struct machine *machine, struct error *err);

/* After the run and its profile: keeps or drops what it did not write for real, and says so. */
bool machine_finish_files(struct machine *machine, bool is_quiet, struct error *err);

/* After a signal, a deadlock or a final loop, lines that say what the program did, with backtraces. */
const char *machine_postmortem(const struct machine *machine);

/* After a run with `engine.profile` set, however it ended. It cannot go on then. Release the result with profile_free.
 */
struct profile *machine_profile(struct machine *machine);
