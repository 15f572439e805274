/*
 * The JIT, as the engine sees it. The interpreter runs a block until it is hot, and the JIT then compiles it with its
 * neighbours into host code. That code counts exits, keeps the clock and follows calls and returns exactly as the
 * engine does, so no result depends on what has been compiled. Whatever it cannot do, it stops for, and jit_run says
 * why.
 *
 * cpu/jit/backend.h shows the JIT's parts. Each JIT is independent of any other in the process.
 */
#pragma once

#include "cpu/calls/tracker/tracker.h"
#include "cpu/guest/memory/memory.h"
#include "cpu/jit/code/options.h"

struct jit;

/* Where compiled code has stopped. */
enum jit_ending {
    JIT_ARRIVED,  /* At the cpu's location, with nothing left to account for. `block` is the one there, or null. */
    JIT_TOO_LATE, /* Before `block`, which the interpreter must run: the deadline is near, or it needs the bus. */
    JIT_EXITED,   /* Through an exit of `block` that has been counted, but that the tracker has not followed. */
    JIT_STOPPED,  /* Inside `block`, with the clock at its start. */
};

struct jit_result {
    enum jit_ending ending;
    struct cached_block *block;
    struct block_outcome outcome;
};

/* Null, with the reason in `err`, if this host cannot run compiled code. */
struct jit *jit_create(const struct arch *arch, struct cycle_clock *clock, struct tracker *tracker,
                       struct jit_options options, struct error *err);
void jit_destroy(struct jit *jit);

/* Keeps the guest's flags exact in more places, from the next flush on. Returns whether a flush is needed. */
bool jit_keep_flags(struct jit *jit, enum exact_flags where);
/* Has blocks add to the mix, from the next flush on. */
void jit_count_mix(struct jit *jit, struct insn_mix *mix);
/*
 * Prepares to run in a space. All spaces share their code, so after the first sparse one the rest are made sparse too.
 * True at that first one, and all code must then be flushed.
 */
bool jit_suit_memory(struct jit *jit, struct guest_memory *memory);
/* Turns on the option `checks_every_block`. True if that is a change, and all code must then be flushed. */
bool jit_check_every_block(struct jit *jit);

/* How often a block with no code must have run for jit_compile to be worth calling. */
struct jit_thresholds {
    uint64_t heat;        /* For a block that is not queued. */
    uint64_t queued_heat; /* For a block that waits for the second thread. */
};

struct jit_thresholds jit_thresholds(const struct jit *jit);

/*
 * Compiles the block and the others of its function that have been reached from it, or queues them for the second
 * thread. A block that is queued already is compiled now if that thread has not begun it, or awaited if it is very hot.
 */
void jit_compile(struct jit *jit, struct cached_block *block);

/* Gives code to the blocks that the second thread is done with. */
void jit_install_finished(struct jit *jit);
/* Gives code to all queued blocks, and so leaves the second thread idle. */
void jit_finish_compiling(struct jit *jit);

/* Runs from a block that has code, and moves the clock on. It never passes either part of the deadline. */
struct jit_result jit_run(struct jit *jit, struct cpu *cpu, struct shadow_stack *stack, struct cached_block *block,
                          struct cost deadline);
/*
 * Restores the host thread's registers to what jit_run first found. Call it before returning to the program that embeds
 * the engine, which may next run another engine on this thread, or this engine on another.
 */
void jit_release_thread(struct jit *jit);

/* After JIT_EXITED: tells what the exit led to, so that compiled code may follow it by itself next time. */
void jit_learn_transfer(struct jit *jit, const struct transfer *transfer);

/* For the host's fault handler: whether compiled code was at fault. If so it will stop when the handler returns. */
bool jit_catch_fault(struct jit *jit, void *signal_context);

/* Brings the counts of blocks' exits up to date. */
void jit_collect_counts(struct jit *jit);

/* Compiles again the regions that have proved to be badly planned. */
void jit_review(struct jit *jit);
/*
 * Whether newer code has taken over since the last call. Open frames still return to the old code, unless they are
 * given the tracker's `host_return`.
 */
bool jit_has_replaced_code(struct jit *jit);

/*
 * Drops the code that depends on the blocks, which are stale, and forgets them. Returns whether there was any. If so,
 * open frames must be given the tracker's `host_return`.
 */
bool jit_drop_stale(struct jit *jit, const struct block_list *blocks);

/* Whether a flush is due. */
bool jit_is_full(const struct jit *jit);
/* Collects the counts, and drops all code. Open frames must then be given the tracker's `host_return`. */
void jit_flush(struct jit *jit);
/* Clears what a block knows of its code. After a flush, every block needs it. */
void jit_forget_block(struct cached_block *block);
