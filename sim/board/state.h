/* What the files that run firmware on a board share. */
#pragma once

#include "loader/layout/layout.h"
#include "sim/board/memory_map.h"
#include "sim/platform/options.h"

enum {
    FIRMWARE_THREAD_ID = 1, /* To a debugger, it is all one thread. */
    WATCHED_CONTEXTS = 8,
};

/* One instruction that keeps reading a register which cannot change. */
struct poll_watch {
    uint64_t location, last_instruction_count;
    uint32_t fingerprint;
    unsigned repeats;
};

struct firmware {
    struct platform platform;
    const struct program_options *options;
    const struct board *board;
    struct memory_map map;
    struct layout layout;
    struct engine *engine;
    struct engine_space *space;
    struct processor *processor;
    struct console console;
    struct semihosting *semihosting;
    uint64_t *timers_due; /* The next cycle for each of the board's. */

    /* The bus. */
    struct map stub_values;
    unsigned uart_polls;
    bool has_warned_of_device;
    struct device_access last_store;

    /* Loops that get nowhere. */
    struct poll_watch polls[WATCHED_CONTEXTS];
    bool is_spinning;
    struct device_access spin; /* The read that was refused. */
    bool has_met_world;        /* Through a device or semihosting, in this slice. */
    uint32_t registers_sum, memory_sum;

    /* The last fault. */
    char *fault;
    int fault_signal;
    bool is_fault_shown;
    bool has_had_severe_fault;
    char *postmortem;
};

/* timers.c. The last gives the cycle of the next that the processor would heed. */
bool timers_start(struct firmware *f, struct error *err);
void timers_raise_due(struct firmware *f);
uint64_t timers_next_heeded(const struct firmware *f);

/* bus.c. The context is the firmware. */
bool bus_access(void *context, struct device_access *access);
/* Makes any code in the range writable. */
void bus_prepare_store(void *context, uint64_t address, uint64_t size);

/* stalls.c. The first two take the reads of registers that only a store can change, and all stores. */
bool stalls_allow_read(struct firmware *f, const struct device_access *access);
void stalls_note_store(struct firmware *f);
/* After each whole slice: whether the firmware is where it was after the last, with nothing that could differ. */
bool stalls_is_going_nowhere(struct firmware *f);
/* The line of a board file that lets the firmware out of its spin. Release it with free. */
char *stalls_suggest_stub(struct firmware *f);

/* endings.c. Each of the last three writes the postmortem. */
void endings_warn(void *context, const char *text);
void endings_note_fault(void *context, const struct engine_stop *stop, const char *description, bool is_severe);
void endings_warn_of_device(struct firmware *f, const struct device_access *access);
struct run_ending end_in_lock_up(struct firmware *f);
struct run_ending end_in_final_loop(struct firmware *f);
struct run_ending end_in_spin(struct firmware *f, const struct engine_stop *stop);

/* census.c */
void census_describe_firmware(struct firmware *f, struct profile *profile);
