/* A read or a write as the guest sees it: over several buffers, and over as many attempts as blocking takes. */
#pragma once

#include "sim/posix/file/file.h"

enum {
    IO_MAX_TRANSFER = 0x7ffff000, /* The most that one call moves, as on the host. */
};

/* One buffer of a transfer, as a struct iovec is. `bytes` is the host's address for the guest's memory. */
struct io_part {
    uint8_t *bytes;
    size_t size;
};

struct io_transfer {
    struct file *file;
    unsigned direction; /* POLLIN or POLLOUT. */
    int64_t offset;
    struct io_part *parts;
    size_t total;
    size_t enough;    /* A read from a stream waits for this many bytes, if it has room for them. */
    bool never_waits; /* As MSG_DONTWAIT. */

    /*
     * Makes one attempt, or is null to use file_read or file_write. For a datagram that was cut short, its result may
     * exceed the size.
     */
    int64_t (*attempt)(struct thread *thread, struct io_transfer *transfer, uint8_t *bytes, size_t size);
};

/* A transfer as read and write make one. The caller fills in the parts and their total. */
struct io_transfer io_transfer_plain(struct file *file, unsigned direction, int64_t offset, struct io_part *parts);

/* It may park, and keeps its count in thread->call.progress. */
int64_t io_transfer_perform(struct thread *thread, struct io_transfer *transfer);
