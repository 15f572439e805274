/* The engine's state, and the functions that its files call in one another. Nothing outside cpu/engine needs this. */
#pragma once

#include <fenv.h>
#include <setjmp.h>

#include "cpu/engine/engine.h"
#include "cpu/engine/text.h"
#include "cpu/engine/window.h"
#include "cpu/guest/signals/host_fault.h"
#include "cpu/interp/interp.h"
#include "cpu/jit/driver/jit.h"
#include "cpu/timing/levels/block_timer.h"
#include "cpu/timing/levels/detailed.h"
#include "cpu/timing/levels/standard.h"

struct engine_space {
    struct function_map *functions;
    struct space_texts texts;
    uint64_t number; /* No other space of the run has had it. Timing tells cache lines apart by it. */
    struct touched_pages touched;
    struct data_map data;
    struct parking parking;       /* The shadow stacks that no thread is running on, such as those of coroutines. */
    bool is_instrumented;         /* Callgrind's requests to start and stop set this. */
    ARRAY(uint64_t) stops;        /* The addresses of engine_stop_at. */
    ARRAY(uint64_t) device_insns; /* The addresses of the instructions that have reached a device. */
};

/* Where a thread last entered the kernel. */
struct kernel_entry {
    struct insn_count insn; /* The row of the instruction that made the system call, with no counts. */
    struct call_node *node; /* Null without a profile. */
};

struct engine_thread {
    struct engine_space *space;
    struct cpu *cpu;
    struct shadow_stack stack;
    enum count_mode root_mode; /* The count mode of its root in the call tree, while its space is instrumented. */
    bool waits_in_selection;   /* Its last run ended in a system call, below a function of --only. */
    struct kernel_entry kernel_entry;
};

enum {
    MAX_PROMISES = 16, /* A loop that reaches more registers than this goes to the board for each. */
};

/* What the board has promised of its registers in the present run. A zeroed one is empty. */
struct promises {
    unsigned count;
    struct device_access accesses[MAX_PROMISES]; /* Each as the board served it. */
    ARRAY(struct device_link *) links;           /* Those of compiled code that may not be cut. */
    uint64_t scratch;                            /* The place of a counter's value, or of a store that is ignored. */
};

struct engine {
    const struct guest *guest;
    struct engine_options options;
    struct translator *translator;
    struct block_timer *block_timer;
    struct cycle_clock clock;
    struct tracker tracker;
    struct jit *jit;
    struct jit_thresholds thresholds;
    struct error why_no_jit;
    /* The interpreter must come back after each block, and may not follow jumps by itself. */
    bool attends_to_every_block;
    /* Each run of a block adds its whole mix as it begins, and takes back the rest if it stops on the way. */
    bool counts_mix;
    struct insn_mix mix;
    uint64_t context_switches;
    uint64_t spaces_made;
    uint64_t next_review;     /* The cycle at which the JIT next looks for badly planned regions. */
    struct timeline timeline; /* It is kept without a profile too, so that every run stops at the same places. */
    ARRAY(struct engine_space *) spaces;
    ARRAY(struct engine_thread *) threads;
    struct text_cache texts;
    struct insn_counts freed_counts; /* The counts of freed blocks, and the kernel's costs. */
    struct insn_counts all_counts;   /* Room for the result of engine_counts. */
    size_t waiting_count;            /* How many threads have `waits_in_selection`. */
    struct cost uncounted_in_waits;  /* See engine_count_selected_waits. */

    /* The edges of a window; see window.h. */
    struct awaited_code awaited; /* Zeros unless some code is awaited. */
    uint64_t pause_cycle;        /* That of engine_pause_at_cycle. */
    bool is_near_pause;          /* The slice that is under way looks at the clock before each block. */

    struct timing_model *detailed;    /* Null unless timing is detailed. It then has the cycles of what is counted. */
    struct engine_space *timed_space; /* Null, or the space whose addresses the caches and TLBs were last given. */
    /* Under detailed timing: the static cycle at which counting last began or ended, and those uncounted before. */
    uint64_t mode_start, uncounted_cycles;
    unsigned slowdown; /* How many times its static cycles the last slice took, in sixteenths. */

    /* The run under way. */
    struct engine_thread *thread; /* Null between runs. */
    struct cpu *cpu;              /* A copy of the thread's registers, in the interpreter's frame. */
    enum count_mode count_mode;
    struct cost deadline;
    bool stops_on_time; /* The run may end before any instruction, and not only at a point of preemption. */
    bool turn_is_over;  /* A device or the debugger wants the run to end now. */
    struct {
        uint64_t cycles;            /* The most that the slice may last, at the run's level of timing. */
        uint64_t first_instruction; /* How many instructions had retired as the slice began. */
    } slice;                        /* See run_until. */
    struct timeline_span span;      /* The timeline's span for the slice that is under way. */
    bool was_redirected; /* The debugger has changed the registers, and has seen the instruction that is next. */
    struct engine_stop stop;
    struct promises promises;
    struct host_fault_catcher catcher;
    sigjmp_buf on_fault;
    /* The host's floating-point modes and flags, as the run began. fegetenv would take several times as long. */
    femode_t callers_fp_modes;
    fexcept_t callers_fp_flags;
    struct interp interp;

    /* Zeroed under fast timing. It is a member so that it lies near the cpu, from which compiled code addresses it. */
    struct standard_model standard;
};

/* ---- engine.c ---- */

/* The tracker, made ready for a thread. */
struct tracker *engine_tracker_for(struct engine *engine, const struct engine_thread *thread);
/* Makes every open call return to the engine, and not to the compiled code that made it. */
void engine_detach_frames(struct engine *engine);
/* Does what engine_detach_frames does, for the threads of one space. */
void engine_detach_frames_of(struct engine *engine, const struct engine_space *space);
/* Drops all compiled code. */
void engine_flush_code(struct engine *engine);

/* ---- run.c ---- */

/* The block at a location, lifted if need be; or null, with the engine's stop set. */
struct cached_block *engine_block_at(struct engine *engine, struct engine_thread *thread, uint64_t location);
/* The block at a location, if the mapped space has it already in the count mode that ran last; or null. */
struct cached_block *engine_find_block(struct engine *engine, uint64_t location);
/* A span of the timeline that begins now. */
struct timeline_span engine_begin_span(const struct engine *engine, const struct engine_thread *thread);

/* ---- timing.c ---- */

/* Sets up the run's level of timing. The tracker and the translator must be ready. */
void engine_start_timing(struct engine *engine);
void engine_end_timing(struct engine *engine);
unsigned engine_page_fault_cycles(const struct guest *guest);
/* The level of timing that code runs under in a count mode. */
enum timing_level engine_level_in(const struct engine *engine, enum count_mode mode);
/* Sets `count_mode`. The cpu must be between two blocks. */
void engine_change_count_mode(struct engine *engine, enum count_mode mode);
/* Tells timing which address space is about to run. */
void engine_time_space(struct engine *engine, struct engine_space *space);
/* Brings the true clock and all of timing's counts up to the cpu's location. `insn_count` is as in struct trace_end. */
void engine_catch_up(struct engine *engine, unsigned insn_count);
/* Under detailed timing: begins the record of a block that is about to be interpreted. */
void engine_begin_record(struct engine *engine, const struct cached_block *block);
/* Does what engine_begin_record does, and brings the true clock up to the block. Timing's counts may lag behind. */
void engine_begin_record_on_time(struct engine *engine, const struct cached_block *block);
/* Under detailed timing: passes the trace so far on to be timed, as a block is about to run. */
void engine_pass_trace(struct engine *engine, const struct cached_block *next);
/* The node of the call tree that timing charges a thread's cycles to. It is 0 if there is no profile. */
uint32_t engine_node_id(const struct engine *engine, const struct engine_thread *thread);
/* Call it after each slice, with its static and its true cycles. */
void engine_note_slice(struct engine *engine, uint64_t static_cycles, uint64_t cycles);
/* The static cycles that the next slice may take, in a run that has some cycles left at its own level of timing. */
uint64_t engine_slice_length(const struct engine *engine, uint64_t cycles_left);

/* ---- firmware.c ---- */

/*
 * If the run has stopped for changed code, or at an instruction's first access to a device: invalidates that
 * instruction's block, and clears the stop so that the run goes on.
 */
void engine_relift_and_resume(struct engine *engine);

/* ---- promises.c ---- */

/* Call it when the trace begins again. */
void promises_end_paces(struct promises *promises);
/* Call it before compiled code is flushed, and when the level of timing changes. */
void promises_cut_links(struct promises *promises);
/* Ends all promises, and cuts all links. */
void promises_forget(struct promises *promises);

/*
 * Serves an access that memory has refused, by a promise or else by the board. The clock must be up to date. False
 * makes the access a fault.
 */
bool promises_serve(struct engine *engine, struct device_access *access);

/* The `link` of struct device_linker, whose context is the engine. */
void *promises_link(void *context, struct device_link *link, uint64_t address, const uint64_t *trace);

/* ---- counts.c ---- */

/* The count mode that a new thread starts in. */
enum count_mode engine_first_mode(const struct engine *engine);
/* The count mode that a thread's root in the call tree is to have now. */
enum count_mode engine_root_mode(const struct engine *engine, const struct engine_thread *thread);
/* Under --only, call it after each run of a thread, with the clock as that run began. */
void engine_count_selected_waits(struct engine *engine, struct engine_thread *thread, struct cost start,
                                 bool was_inside);
/* Carries out the running thread's CPU_EVENT_CLIENT_REQUEST. */
void engine_serve_request(struct engine *engine);

/* ---- window.c ---- */

/* Call it as a slice begins, with its static cycles. Gives as many of them as are sure not to pass the pause. */
uint64_t engine_approach_pause(struct engine *engine, uint64_t cycles);
/* How many of a block's instructions come before an edge of the window, or EDGE_NOT_HERE. The block is next to run. */
unsigned engine_find_edge(struct engine *engine, const struct cached_block *block);

/* ---- kernel.c ---- */

/* Makes the kernel's further work for each thread's latest system call count as the thread itself now does. */
void engine_move_kernel_entries(struct engine *engine);
/* Remembers where the running thread makes a system call. Its top frame must still be that of the block. */
void engine_record_kernel_entry(struct engine *engine, const struct block *block, unsigned insn);

/* ---- pmu.c ---- */

/* Adds the mix of a block's instructions from one on, or with a sign of -1 takes it back. */
void engine_add_mix(struct engine *engine, const struct block *block, unsigned first_insn, int sign);

/* ---- fold.c ---- */

/* Folds the call tree. The tracker calls it as its `fold_tree` when the tree is full. */
void engine_fold_tree(void *owner, struct shadow_frame *top);

/* ---- checked_run.c ---- */

/* Runs a block that reaches devices or is watched. It stops with no event if the debugger interferes. */
struct block_outcome engine_run_checked(struct engine *engine, struct cached_block *block, uint64_t max_insns,
                                        bool is_watched);
