/* System V shared memory. */
#pragma once

#include "sim/posix/ipc/objects.h"

enum {
    SHARED_MEMORY_MAX_SEGMENTS = 4096, /* SHMMNI */
};

/* SHMMAX in bytes, and SHMALL in pages. Linux's default is a little less than the largest word. */
static inline uint64_t shared_memory_limit(const struct thread *thread)
{
    return low_mask(8 * word_size_of(thread)) - (1 << 24);
}

/* As shmget. */
int shared_memory_get(struct thread *thread, key_t key, uint64_t size, int flags);

/* As shmat. */
int64_t shared_memory_attach(struct thread *thread, int id, uint64_t address, int flags);

/* As shmdt. */
int shared_memory_detach(struct thread *thread, uint64_t start);

/* As shmctl with SHM_LOCK or SHM_UNLOCK. It is only recorded. */
int shared_memory_lock(const struct thread *thread, struct ipc_object *object, bool is_locked);

/* Destroys the removed segments that are no longer attached. Call it before looking in their table. */
void shared_memory_sweep(struct kernel *kernel);
