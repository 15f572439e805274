/* What the end of a process means to its parent and its children. */
#pragma once

#include "sim/os/base/kernel.h"

/* The process has ended, and its threads are gone. It stays a zombie until process_free. */
void children_make_zombie(struct process *process);

/* Takes a process that is being freed out of its family. */
void children_forget(struct process *process);

/* The process's use of the processor, with that of the children that it has waited for. */
struct processor_use children_total_use(const struct process *process);

/* Lets the parent go on, if it waits in vfork. */
void children_release_parent(struct process *process);
