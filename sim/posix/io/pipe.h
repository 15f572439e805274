/*
 * Pipes between guests. They are ours, so that nothing about the host shows in them, until a host program gets an end.
 */
#pragma once

#include "sim/posix/file/file.h"

bool pipe_is_ours(const struct file *file);

/* For splice and tee. The first is a read that takes nothing, and gives the place of the bytes. */
int64_t pipe_peek(struct file *reader, const uint8_t **bytes, size_t size);
void pipe_skip(struct file *reader, size_t size);
/* How much a write is sure to take. */
size_t pipe_room(struct file *writer);

/* F_GETPIPE_SZ or F_SETPIPE_SZ, on any file. */
int pipe_control(struct file *file, int command, uint32_t size);
int pipe_stat(struct file *file, struct stat *status);
