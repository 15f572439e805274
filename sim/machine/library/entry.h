/*
 * The border between an embedding program and the simulator. A function of sim.h that does any real work crosses it:
 *
 *     struct entry entry;
 *     if (setjmp(*entry_begin(&entry, sim)) != 0)
 *         return entry_end_out_of_memory(&entry);
 *     return entry_end(&entry, do_the_work(sim));
 *
 * Inside, the thread is as the simulator expects: it has our handlers for faults, the C locale and the default
 * floating-point mode, and a failed write raises no signal. Outside, all of that is the embedding program's again.
 */
#pragma once

#include "sim/machine/library/handle.h"

struct entry {
    struct sim *sim;
    struct sim *outer; /* Null, or the machine whose callback has made this call. */
    struct alloc_scope scope;
};

jmp_buf *entry_begin(struct entry *entry, struct sim *sim);
/* Returns `ok`. */
bool entry_end(struct entry *entry, bool ok);
/* Gives up the machine for good, and returns false. */
bool entry_end_out_of_memory(struct entry *entry);

/* Leaves the machine if this thread is still inside it, because a callback has left by longjmp. */
void entry_abandon(struct sim *sim);

/* Whether the thread is inside a callback of some machine's. Call it between entry_begin and entry_end. */
bool entry_is_from_callback(void);

/* Passes a warning to whoever listens to the machine that this thread has entered. */
void entry_warn(const char *text);

/* Each check sets the machine's error if it fails. */
bool entry_check_unloaded(struct sim *sim);
bool entry_check_loaded(struct sim *sim);
/* Checks that a program is loaded, and not in the middle of a run. */
bool entry_check_at_rest(struct sim *sim);
