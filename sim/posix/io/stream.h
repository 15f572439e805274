/* Operations for host descriptors that can block, such as pipes, terminals and sockets. No operation here ever does. */
#pragma once

#include "sim/posix/file/file.h"

int64_t stream_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset);
int64_t stream_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset);
unsigned stream_poll(struct thread *thread, struct file *file, unsigned wanted);
void stream_watch(struct thread *thread, struct file *file, unsigned wanted);

/* How much can be written without blocking, once poll has said POLLOUT. */
size_t stream_promised_room(const struct file *file);

/* Gives a file that was ours alone a host descriptor, which has O_NONBLOCK, and the operations that go with that. */
void stream_convert(struct file *file, int host_fd, const struct file_operations *operations);
