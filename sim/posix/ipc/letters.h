/* The messages of System V's queues and of POSIX's. */
#pragma once

#include "sim/os/base/kernel.h"

/* Release it with free. */
struct letter {
    struct list_link link;
    int64_t tag; /* Its type or its priority. */
    size_t size;
    uint8_t text[];
};

static inline struct letter *letter_at(struct list_link *link)
{
    return CONTAINER_OF(link, struct letter, link);
}

/* Copies a message from the guest, or gives null if that cannot be read. The caller has checked the size. */
struct letter *letter_read(const struct thread *thread, int64_t tag, uint64_t address, size_t size);

void letters_free(struct list *letters);
