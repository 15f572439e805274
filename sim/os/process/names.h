/*
 * What a profile calls a process. Its *name* is the one that its program was started by, which may be a link's or a
 * script's. Its *title* is what it has called itself since, by writing over its arguments or by renaming its thread.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* The name for a program that a process is about to start by `path`, with the text of argv[0] at `address`. */
struct process_name process_name_for(const struct process *process, const char *path, char *const *arguments,
                                     uint64_t address);

/* Takes the process's first thread, whose memory must still be there. Null if there is no title; release it with free.
 */
char *process_title(const struct thread *thread);
