/* Signal-driven I/O: an open file's owner, who gets SIGIO while the file has O_ASYNC, and SIGURG from a socket. */
#pragma once

#include "sim/posix/file/file.h"

/* As F_SETOWN_EX. An ID of 0 leaves the file with no owner. */
int owner_set(const struct thread *thread, struct file *file, struct f_owner_ex owner);

/* As F_GETOWN_EX. */
struct f_owner_ex owner_get(struct file *file);

/* As F_SETOWN: `id` is a process, or a group if it is negated. */
int owner_set_by_id(const struct thread *thread, struct file *file, int id);

/* As F_GETOWN. */
int owner_id(struct file *file);

/* Makes the thread's process the owner, unless there is one. */
void owner_set_default(struct thread *thread, struct file *file);

void owner_clear(struct file *file);

/* As F_SETSIG. With 0 the owner gets a SIGIO that says nothing of its cause. */
void owner_set_signal(struct file *file, int signal);
int owner_signal(struct file *file);

/* Turns O_ASYNC on or off for the descriptor `number`. A kind of file that sends no signals gives -ENOTTY. */
int owner_set_async(struct thread *thread, int number, struct file *file, bool is_on);

/* Signals the owner, if there is one. `code` is POLL_IN or one of its kin, and `number` the descriptor to name. */
void owner_notify(struct file *file, int number, int code);
