/*
 * A host stream in a repeatable run. Whatever it is, it looks like a pipe, and it hides how a host program split or
 * timed its data.
 */
#pragma once

#include "sim/posix/file/file.h"

extern const struct file_operations repeatable_stream_operations;

unsigned repeatable_poll(struct thread *thread, struct file *file, unsigned wanted);
void repeatable_watch(struct thread *thread, struct file *file, unsigned wanted);
