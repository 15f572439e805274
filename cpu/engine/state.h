/* What the engine's own files share. */
#pragma once

#include <setjmp.h>

#include "cpu/engine/engine.h"
#include "cpu/engine/text.h"
#include "cpu/guest/host_fault.h"
#include "cpu/interp/interp.h"
#include "cpu/jit/jit.h"
#include "cpu/timing/levels/block_timer.h"
#include "cpu/timing/levels/detailed.h"

struct engine_space {
    struct function_map *functions;
    struct space_texts texts;
    uint64_t number;
    struct parking parking;
    bool is_instrumented;
    ARRAY(uint64_t) stops;
    ARRAY(uint64_t) device_insns; /* The addresses of those that have reached a device. */
};

/* Where a thread last entered the kernel. */
struct kernel_entry {
    struct insn_count insn; /* With no cost. */
    struct call_node *node; /* Null without a profile. */
};

struct engine_thread {
    struct engine_space *space;
    struct cpu *cpu;
    struct shadow_stack stack;
    enum count_bank root_bank; /* While its space is instrumented. */
    bool waits_in_selection;   /* Its last run ended in a system call, below a function of --only. */
    struct kernel_entry kernel_entry;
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
    struct timing_model *timing; /* Null unless timing is detailed. The tracker's clock is always the fast one. */
    struct error why_no_jit;
    bool attends_to_every_block; /* So the interpreter must come back after each. */
    uint64_t spaces_made;
    uint64_t next_review;
    struct timeline timeline; /* It is kept without a profile too, so that every run stops at the same places. */
    ARRAY(struct engine_space *) spaces;
    ARRAY(struct engine_thread *) threads;
    struct text_cache texts;
    struct insn_counts retired_counts; /* Of the blocks that have been freed. */
    struct insn_counts all_counts;
    size_t waiting_count; /* Of the threads that have `waits_in_selection`. */
    struct cost uncounted_in_waits;

    /* The run under way. */
    struct engine_thread *thread; /* Null between runs. */
    struct cpu *cpu;              /* A copy of the thread's, in the interpreter's frame. */
    enum count_bank bank;
    struct cost deadline;
    bool is_punctual, turn_is_over;
    struct cost stretch; /* The cycles that the run had left as this stretch began, and the instructions before it. */
    struct timeline_span span; /* As this stretch began. */
    bool was_redirected;       /* The debugger has changed the registers, and has seen the instruction that is next. */
    struct engine_stop stop;
    struct host_fault_catcher catcher;
    sigjmp_buf on_fault;
    struct interp interp;
};

/* engine.c. The tracker, made ready for a thread. */
struct tracker *engine_tracker_for(struct engine *engine, const struct engine_thread *thread);
/* Makes every open call return to the engine, and not to the code that made it. */
void engine_detach_frames(struct engine *engine);
void engine_detach_frames_of(struct engine *engine, const struct engine_space *space);
void engine_flush_code(struct engine *engine);

/* engine_run.c. The block at a location, lifted if need be; or null, with the engine's stop set. */
struct block *engine_block_at(struct engine *engine, struct engine_thread *thread, uint64_t location);

/* Null unless the mapped space has it already, in the bank that ran last. */
struct block *engine_find_block(struct engine *engine, uint64_t location);

/* A span that begins now. */
struct timeline_span engine_begin_span(const struct engine *engine, const struct engine_thread *thread);

/* engine_firmware.c. Takes back the stop if the run can go on once its block is lifted again. */
void engine_remedy_stop(struct engine *engine);

/* engine_counts.c. The bank that a new thread starts in. */
enum count_bank engine_first_bank(const struct engine *engine);
/* Under --only, call it after each run of a thread, with the clock as that began. */
void engine_note_selected_waits(struct engine *engine, struct engine_thread *thread, struct cost start,
                                bool was_inside);
/* Carries out the running thread's CPU_EVENT_CLIENT_REQUEST. */
void engine_serve_request(struct engine *engine);

/* engine_kernel.c. Call it while the running thread's top frame is still that of the block. */
void engine_note_kernel_entry(struct engine *engine, const struct block *block, unsigned insn);

/* engine_fold.c. The tracker's `fold_tree`. */
void engine_fold_tree(void *owner, struct shadow_frame *top);

/* engine_run_checked.c. Runs a block that reaches devices or is watched. It stops with no event if the debugger
 * interferes. */
struct block_outcome engine_run_checked(struct engine *engine, struct block *block, uint64_t max_insns,
                                        bool is_watched);
