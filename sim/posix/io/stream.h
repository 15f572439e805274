/* Host descriptors that can block: pipes, terminals and other devices. No operation here ever does. */
#pragma once

#include "sim/posix/file/file.h"

extern const struct file_operations stream_operations;

/* In a repeatable run these two look like pipes. The first hides how a host program split or timed its data. */
extern const struct file_operations repeatable_stream_operations;
extern const struct file_operations typed_stream_operations;

/* Operations that other kinds use too. */
int64_t stream_read(struct thread *thread, struct file *file, void *bytes, size_t size, int64_t offset);
int64_t stream_write(struct thread *thread, struct file *file, const void *bytes, size_t size, int64_t offset);
unsigned stream_poll(struct thread *thread, struct file *file, unsigned wanted);
void stream_watch(struct thread *thread, struct file *file, unsigned wanted);

/* Gives a file that was ours alone a host descriptor, which has O_NONBLOCK, and the operations that go with that. */
void stream_convert(struct file *file, int host_fd, const struct file_operations *operations);
