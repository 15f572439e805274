/* The state of a board that runs firmware. */
#pragma once

#include "loader/layout/layout.h"
#include "loader/svd/svd.h"
#include "sim/board/devices/state.h"
#include "sim/board/learning/learner.h"
#include "sim/board/memory/memory_map.h"
#include "sim/board/rom/rom.h"
#include "sim/board/tasks/tasks.h"
#include "sim/board/verdict/judge.h"
#include "sim/platform/options.h"

enum {
    FIRMWARE_THREAD_ID = 1, /* To a debugger, it is all one thread. */
    LOOKED_CONTEXTS = 64,   /* How many are each looked at for a halt. Further ones share their turns. */
};

/* Exceptions that follow one another and get nowhere. */
struct exception_chain {
    uint64_t instruction_count; /* At the latest one. */
    uint64_t location;          /* Of the latest fault. */
    unsigned idle_length, nested_length;
    bool is_endless;
    char *first_fault; /* Null, or the report of the fault that began it. */
    int first_signal;
};

/* A range of addresses that a program which embeds sim serves. */
struct attached_device {
    struct address_range range;
    bool (*access)(void *context, struct device_access *access);
    void *context;
};

struct firmware {
    struct platform platform;
    const struct program_options *options;
    const struct board *board;
    const struct svd *svd;      /* Null without --svd. */
    const struct boot_rom *rom; /* Null unless a built-in ROM is in memory. */
    struct rom_host rom_host;
    struct memory_map map;
    struct layout layout;
    struct engine *engine;
    struct engine_space *space;
    struct processor *processor;
    struct tasks *tasks;
    struct console console;
    struct semihosting *semihosting;
    struct board_clock clock;
    uint64_t *timers_due; /* For each of the board's timers, the cycle or the nanosecond of its next interrupt. */

    /* The bus; see bus.c and hookup.c. */
    struct devices *devices;
    ARRAY(struct attached_device) attached;
    struct serial_terminal terminal;
    struct learner learner;
    struct map error_handlers; /* By function, 2 if its name is an error handler's, and otherwise 1. */
    struct map routes;         /* By address, what serves it. */
    struct arena route_arena;
    struct map stub_values; /* By address, a word of `route_arena` for each stub that has been written. */
    unsigned *wait_states;  /* Those that each of the board's memories is to have. */
    bool have_wait_states_changed;
    bool has_warned_of_device;
    uint64_t handlers_due, handler_looks; /* See learned_interrupts.c. The cycle is 0 while no look is planned. */
    unsigned looks_since_store;
    uint32_t clock_variable; /* The address of SystemCoreClock if the clock follows that; otherwise 0. */
    uint64_t clock_due;      /* The cycle at which to read it, or 0. */

    bool has_warned_of_store; /* To memory that ignores it; see stores.c. */

    /* Loops that get nowhere; see endless_loops.c. */
    /* The latest read in this slice of a register that cannot change. Its size is 0 if there was none. */
    struct device_access last_poll;
    struct device_access spin;          /* That of the previous slice. */
    bool has_done_io;                   /* Through a device or semihosting, in this slice of the run. */
    uint32_t registers_sum, memory_sum; /* Checksums from the end of the previous slice. */

    /* How the run is to end; see verdict.c, reset.c and exception_chains.c. */
    /* The edges of the window that is counted, as times since the start. Each is zeros unless it is the next. */
    struct guest_duration window_start, window_end;
    bool has_window_end; /* There is one, even if it is not known yet. */
    struct judge judge;
    struct expectation expectation;
    bool outlasts_final_loop; /* It has come to a final loop that is no failure, and goes on for --run-for. */
    uint64_t next_look[LOOKED_CONTEXTS]; /* By context, the cycle from which to look for an endless loop. */
    uint64_t resets;
    /* What the profile leaves out of `resets` and of the processor's idle cycles. */
    uint64_t resets_before_window, idle_before_window;
    uint64_t failed_boots; /* How many of the latest resets in a row came from a handler of errors or faults. */
    bool has_warned_of_reset;
    struct exception_chain chain;

    /* The last fault. */
    char *fault; /* Its description, with a backtrace. */
    int fault_signal;
    uint64_t fault_count;
    bool is_fault_shown;
    bool has_had_severe_fault; /* One that firmware does not mean to cause. */
    char *postmortem;          /* Null, or the report of how the run ended. */
};

/* The platform must be one that firmware_create has made. */
static inline struct firmware *firmware_in(const struct platform *platform)
{
    return CONTAINER_OF(platform, struct firmware, platform);
}
