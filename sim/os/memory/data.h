/*
 * Tells timing which datum each address of a space belongs to, for `sim report --by data`. Of these, the first that
 * holds an address names it:
 *
 * 1. A thread's copy of the executable's thread-local variables.
 * 2. A segment of a loaded executable or library.
 * 3. A stack.
 * 4. A mapped file.
 * 5. The heap, which is all other mapped memory.
 *
 * Each function does nothing in a run that counts nothing by data.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* Call it for a space that is new to the engine. `catalog` is null if the run counts nothing by data. */
void data_tell_engine(struct address_space *space, struct data_catalog *catalog);
/* Call it whenever the space's mappings or objects have changed. */
void data_forget(struct address_space *space);

/* Records that a range has been mapped to be a stack. */
void data_add_stack(struct address_space *space, uint64_t start, uint64_t end);
/* Records a new thread's stack from its top, if it is a mapping with a guard page below it. */
void data_add_guarded_stack(struct address_space *space, uint64_t top);

/* Finds the thread's thread-local variables. Call it before the thread runs, since the guest sets its own pointer. */
void data_follow_thread(struct thread *thread);
/* Forgets the thread-local variables of a thread that leaves its space. */
void data_drop_thread(struct thread *thread);
