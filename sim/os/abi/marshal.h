/* Reaches a thread's registers and memory, in the guest's byte order and layouts. A bad address gives -EFAULT. */
#pragma once

#include "sim/os/abi/tables.h"

enum {
    HOST_IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__,
};

uint64_t thread_stack_pointer(const struct thread *thread);
uint64_t thread_register(const struct thread *thread, unsigned number);
void thread_set_register(struct thread *thread, unsigned number, uint64_t value);

int guest_read(const struct thread *thread, uint64_t address, void *bytes, size_t size);
int guest_write(struct thread *thread, uint64_t address, const void *bytes, size_t size);

int guest_read_uint(const struct thread *thread, uint64_t address, unsigned size, uint64_t *value);
int guest_write_uint(struct thread *thread, uint64_t address, unsigned size, uint64_t value);
/* A word is as wide as the guest's pointers: 4 or 8 bytes. */
int guest_read_word(const struct thread *thread, uint64_t address, uint64_t *value);
int guest_write_word(struct thread *thread, uint64_t address, uint64_t value);

/* Returns the length, or -ENAMETOOLONG if the string and its terminator do not fit. */
int guest_read_string(const struct thread *thread, uint64_t address, char *text, size_t capacity);

/* Reading leaves the host's other members as they were. Writing clears the guest's padding. */
int guest_read_struct(const struct thread *thread, uint64_t address, const struct guest_struct *layout, void *host);
int guest_write_struct(struct thread *thread, uint64_t address, const struct guest_struct *layout, const void *host);

/*
 * Takes an offset or a size from a layout's tables, and gives the one that the thread's present call uses. They differ
 * only if the call follows a variant of its ABI with other padding; see `repack` in struct call_state.
 */
static inline unsigned guest_offset(const struct thread *thread, const struct guest_struct *layout, unsigned offset)
{
    return thread->call.repack ? thread->call.repack(layout, offset) : offset;
}

static inline unsigned guest_struct_size(const struct thread *thread, const struct guest_struct *layout)
{
    return guest_offset(thread, layout, layout->sizes[thread->process->abi]);
}
