/*
 * A program of the host's that a guest executes. It runs natively, as our own child. The guest process stays in execve
 * and stands in for it: it passes signals on, and ends as the program does.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* Whether an ELF file is for the host's processor. It takes the file's first bytes. */
bool host_program_is(const void *header);

/* Tells the user that the program with this guest name runs on the host. */
void host_program_announce(struct kernel *kernel, const char *name);

/* Starts it with the process's descriptors, directory, umask and signal mask, and changes nothing if that fails. */
int host_program_start(struct thread *thread, const char *host_path, char *const *arguments, char *const *environment);

/* Parks the thread, once its old program is gone. execve returns what this does. */
int host_program_stand_in(struct thread *thread);

/* What execve must do each time that the thread is woken from then on. */
int host_program_await(struct thread *thread);

/* Kills the host program that the process stands in for, if there is one. */
void host_program_end(struct process *process);
