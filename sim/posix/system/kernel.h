/*
 * The operations of sim/os/base/system.h that all POSIX systems have in common. A system puts them in its table, or
 * calls them from its own.
 */
#pragma once

#include "sim/posix/base/operations.h"

/* Sets up the POSIX part of a new kernel. If that fails, the kernel is fit only to be destroyed. */
bool posix_init(struct kernel *kernel, const struct posix_operations *operations, struct error *err);

void posix_deliver_pending(struct thread *thread);
bool posix_is_interrupted(struct thread *thread);
void posix_process_ending(struct process *process, const struct process_end *end);
void posix_free_thread(struct thread *thread);
void posix_free_process(struct process *process);
void posix_free_kernel(struct kernel *kernel);
void posix_describe_thread(const struct thread *thread, struct platform_thread *description);
