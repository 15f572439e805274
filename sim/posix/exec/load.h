/*
 * Starts an ELF program: its segments, its dynamic loader, its first stack and its registers. The new address space is
 * complete before the old one is touched, so that execve can still fail.
 *
 * A function that fails both sets `err` and returns an error number. execve wants the number, and the launch of the
 * first program wants the text.
 */
#pragma once

#include "sim/posix/base/path.h"
#include "sim/posix/exec/plan.h"

/* Gives a host descriptor from which to read the file, if the process may execute it. */
int exec_open_contents(struct thread *thread, const struct path *path);
/* -ENOEXEC stands for any file that the process's processor cannot run, scripts and the host's programs among them. */
int exec_open(struct thread *thread, const struct path *path, struct image **image, struct error *err);
/* Leaves the thread and its process as they are. The process must have its `guest` and its limits. */
int exec_prepare(struct thread *thread, const struct exec_request *request, struct exec_plan *plan, struct error *err);
/*
 * Gives the thread the plan's cpu and name, and its process the address space, and lets go of any that they had. The
 * engine must be done with the old cpu. Other threads, descriptors and signals are the caller's business.
 */
void exec_commit(struct thread *thread, const struct exec_plan *plan);
