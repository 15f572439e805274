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
void job_control_note_exit(struct process *process);
void job_control_free(struct kernel *kernel);

/* Opens /dev/tty. */
int job_control_open_terminal(struct thread *thread, int flags, struct file **file);
int job_control_ioctl(struct thread *thread, struct file *file, uint32_t host_request, uint64_t argument);
/* 0 if the thread may read the terminal. One in the background is stopped or gets an error. */
int job_control_check_read(struct thread *thread, struct file *file);

void job_control_note_open(struct thread *thread, struct file *file, int flags);
/* Before the size is set. */
void job_control_note_resize(struct file *file, const struct winsize *size);
/* These two matter if the file is a pseudoterminal's master. */
void job_control_note_typing(struct file *file, const uint8_t *bytes, size_t size);
void job_control_note_close(struct file *file);
