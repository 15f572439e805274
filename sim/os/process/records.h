/* Who each thread and process of a run was, kept after their ends for the profile. */
#pragma once

#include "sim/os/base/kernel.h"

/* Numbers a new thread, and its process if it is the first there. */
void records_add_thread(struct thread *thread);
/* Records the names that the thread and its process have now, and how the process ended if the thread is its last. */
void records_update(const struct thread *thread);
/* Gives the profile its threads and processes, and what the run took from outside. */
void records_report(const struct kernel *kernel, struct profile *profile);
void records_free(struct records *records);
