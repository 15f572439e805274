/* The IDs of processes and threads. They are given out in order, and never used again. */
#pragma once

#include "sim/os/base/kernel.h"

enum {
    /* init adopts the orphans that no guest does. A guest can learn that it exists, but has no right to act on it. */
    INIT_ID = 1,
};

/* Gives out the next ID, with an empty entry for the caller to fill in. */
pid_t kernel_new_id(struct kernel *kernel);

/* Null for an ID that was never given out. */
struct id_entry *kernel_id_entry(const struct kernel *kernel, pid_t id);

/* The process with this ID, or with a thread that has it. 0 is the caller's own. Null if there is none. */
struct process *kernel_find_process(struct thread *thread, pid_t id);

/* The thread with this ID. 0 is the caller. Null if there is none. */
struct thread *kernel_find_thread(struct thread *thread, pid_t id);
