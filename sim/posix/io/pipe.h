/*
 * Pipes between guests. They are ours, so that nothing about the host shows in them, until a host program gets an end.
 */
#pragma once

#include "sim/posix/file/file.h"

enum {
    PIPE_MAX_CAPACITY = 1 << 20, /* The most that a program may ask for: the default of Linux's pipe-max-size. */
};

/* `flags` are those of open, without the access mode. */
void pipe_create(struct kernel *kernel, int flags, struct file **reader, struct file **writer);

bool pipe_is_ours(const struct file *file);

/* A read that takes nothing, and gives the place of the bytes. */
int64_t pipe_peek(struct file *reader, const uint8_t **bytes, size_t size);

/* Takes bytes that pipe_peek has shown. */
void pipe_skip(struct file *reader, size_t size);

/* How much a write is sure to take. */
size_t pipe_room(struct file *writer);

/* As fcntl with F_GETPIPE_SZ or F_SETPIPE_SZ, on any file. */
int pipe_control(struct file *file, int command, uint32_t size);
