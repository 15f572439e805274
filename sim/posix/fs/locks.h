/* Advisory locks on files: fcntl's record locks, those of open file descriptions, and flock's. */
#pragma once

#include "sim/posix/file/file.h"

/*
 * As fcntl with F_GETLK, F_SETLK or F_SETLKW, for a host file. It may park. The lock belongs to the process, or with
 * `is_of_description` to the open file.
 */
int locks_control(struct thread *thread, struct file *file, int action, bool is_of_description, struct flock *given);

/* As flock. It may park. */
int locks_whole_file(struct thread *thread, struct file *file, int operation);
