/* Who each thread and process of a run was, kept after their ends for the profile. */
#pragma once

#include "profile/model/profile.h"

struct kernel;
struct thread;

/* The names are allocated. A thread's or a process's `number` is its index here. */
struct census {
    ARRAY(struct profile_process) processes;
    ARRAY(struct profile_thread) threads;
    run_list failed_children;
};

/* Numbers a new thread, and its process if it is the first there. */
void census_add(struct thread *thread);
/* Records the names that the thread and its process have now, and how the process ended if this is its last. */
void census_update(const struct thread *thread);
/* Gives the profile its threads and processes, and what the run took from outside. */
void census_report(const struct kernel *kernel, struct profile *profile);
void census_free(struct census *census);
