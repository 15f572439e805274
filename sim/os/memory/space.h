/*
 * An address space as Linux arranges it: program and heap at the bottom, stack at the top, mappings below that. The
 * calls that change one keep its memory, its functions and the engine's code in step. They take whole pages.
 */
#pragma once

#include "sim/posix/file/file.h"

enum {
    SPACE_LOWEST_ADDRESS = 0x1000,
    SPACE_STACK_SIZE = 8 << 20,
    SPACE_MAX_STACK_SIZE = 256 << 20,
    SPACE_MAX_MAPPINGS = 32000, /* With the gaps between them, they fit the host's usual 65,530. */
};

struct mapping {
    uint64_t address, size;
    unsigned access;
    bool is_shared;
    struct file *file; /* Null for zeros. */
    uint64_t offset;
};

/* Empty, apart from a stack. The catalog must outlive it. */
struct address_space *space_create(const struct abi *abi, struct catalog *catalog, bool has_executable_stack,
                                   struct error *err);
/* The space of a forked child, around a copy of the parent's memory, which it takes over. No engine knows it yet. */
struct address_space *space_fork(const struct address_space *parent, struct guest_memory *memory);
void space_release(struct address_space *space);

/* Follows a raised RLIMIT_STACK, as far as there is room. */
void space_grow_stack(struct address_space *space, const struct abi *abi, uint64_t size);
/* A free range: at the hint if that is possible, otherwise the highest below the stack. */
bool space_find_room(const struct address_space *space, const struct abi *abi, uint64_t hint, uint64_t size,
                     uint64_t *address);

/* Replaces whatever was in its range. */
int space_map(struct process *process, const struct mapping *mapping);
int space_unmap(struct address_space *space, uint64_t address, uint64_t size);
int space_protect(struct thread *thread, uint64_t address, uint64_t size, unsigned access);
/* Moves one mapping, or leaves it where it is, and gives it a size that is no smaller. The new pages must be free. */
int space_move(struct address_space *space, uint64_t from, uint64_t old_size, uint64_t to, uint64_t new_size);
/* Takes private pages back to zeros, or to what their file holds. The range must be mapped. */
int space_discard(struct address_space *space, uint64_t start, uint64_t end);
/* Call it before the range's contents or access change by any other means. */
void space_forget_code(struct address_space *space, uint64_t start, uint64_t end);

/* What a request for this access gets. */
static inline unsigned space_access(const struct address_space *space, unsigned access)
{
    return space->reads_imply_execute && (access & MEMORY_READ) ? access | MEMORY_EXECUTE : access;
}

/* Whether the range lies where a program may map, which leaves out ARM's helper page. */
static inline bool is_user_range(const struct process *process, uint64_t address, uint64_t size)
{
    uint64_t top = process->abi->stack_top;
    return address <= top && size <= top - address;
}

static inline uint64_t whole_pages(uint64_t size)
{
    return align_up(size, MEMORY_PAGE_SIZE);
}
