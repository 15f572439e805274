/*
 * Controlling terminals. The host runs a terminal's line discipline, but it does not know the guests' sessions and
 * groups. So we keep which session has each terminal, and send the signals that the host would.
 */
#pragma once

#include <sys/ioctl.h>

#include "sim/posix/file/file.h"

/* Gives the first process's session our own terminal, if we have one. */
void job_control_inherit(struct process *process);

/* Takes the terminal from the process's session, if the process leads that. */
void job_control_on_exit(struct process *process);

void job_control_free(struct kernel *kernel);

/* Opens what /dev/tty means to the process. Gives a host descriptor that has O_NONBLOCK, or an error. */
int job_control_open_terminal(const struct process *process, int flags);

/* Whether an ioctl request is about sessions and groups, of which the host knows nothing. */
bool job_control_handles(uint32_t request);

/* For a request that job_control_handles. */
int job_control_ioctl(struct thread *thread, struct file *file, const struct ioctl_call *call);

/* 0 if the thread may read the terminal. One in the background is stopped or gets an error. */
int job_control_check_read(struct thread *thread, struct file *file);

/* A terminal has been opened, and may become the session's. */
void job_control_on_open(struct thread *thread, struct file *file, int flags);

/* Call it before the size is set. */
void job_control_on_resize(struct file *file, const struct winsize *size);

/* Bytes have been written to a terminal. If it is a pseudoterminal's master, some keys send signals. */
void job_control_on_typing(struct file *file, const uint8_t *bytes, size_t size);

/* If the file is a pseudoterminal's master, closing it hangs up. */
void job_control_on_close(struct file *file);
