/*
 * Makes and changes address spaces. A space has its program and heap at the bottom, its stack at the top, and mappings
 * below the stack. The calls that change one keep its memory, its functions and the engine's code in step. They take
 * whole pages, and refuse to change a sealed mapping.
 */
#pragma once

#include "sim/os/base/address_space.h"

enum {
    SPACE_LOWEST_ADDRESS = 0x1000,
    SPACE_STACK_SIZE = 8 << 20,
    SPACE_MAX_STACK_SIZE = 256 << 20,
};

/* How a system lays out the address spaces of one ABI. */
struct address_plan {
    uint64_t size; /* A power of two. */
    uint64_t stack_top;
    uint64_t user_top;     /* The end of what a program may map. What does not fit below the stack goes above it. */
    uint64_t program_base; /* Where a position-independent program goes. */
};

/* A space that is empty, apart from a stack. The catalog must outlive it. */
struct address_space *space_create(const struct address_plan *plan, uint64_t page_size, struct catalog *catalog,
                                   bool has_executable_stack, struct error *err);
/* The space of a forked child, around a copy of the parent's memory, which it takes over. No engine knows it yet. */
struct address_space *space_fork(const struct address_space *parent, struct guest_memory *memory);
void space_release(struct address_space *space);

/* Makes the stack this large, as far as there is room. It never shrinks. */
void space_grow_stack(struct address_space *space, uint64_t size);
/* A free range: at the hint if that is possible, otherwise the highest below the stack, or else above it. */
bool space_find_room(const struct address_space *space, uint64_t hint, uint64_t size, uint64_t *address);

/* Replaces whatever was in the range. A backing with a descriptor of -1 gives zeros. */
int space_map(struct address_space *space, uint64_t address, uint64_t size, unsigned access,
              struct memory_backing backing);

/* Records which file a range that has just been mapped shows, and names the functions there. */
void space_add_file(struct address_space *space, struct area area);
int space_unmap(struct address_space *space, uint64_t address, uint64_t size);
int space_protect(struct address_space *space, uint64_t address, uint64_t size, unsigned access);
/* Moves one mapping, or leaves it where it is, and gives it a size that is no smaller. The new pages must be free. */
int space_move(struct address_space *space, uint64_t from, uint64_t old_size, uint64_t to, uint64_t new_size);
/* Maps the shared pages at `from` a second time, in a range that is free. */
int space_duplicate(struct address_space *space, uint64_t from, uint64_t to, uint64_t size);
/* Takes private pages back to zeros, or to what their file holds. The range must be mapped. */
int space_discard(struct address_space *space, uint64_t start, uint64_t end);
/* Drops the engine's translations of the range. Call it before changing its contents or access by other means. */
void space_forget_code(struct address_space *space, uint64_t start, uint64_t end);
/* Makes the next touch of each page a page fault. Call it after dropping the range's contents by other means. */
void space_forget_pages(struct address_space *space, uint64_t start, uint64_t end);

/* The access that a mapping gets if it asks for `access`. */
static inline unsigned space_access(const struct address_space *space, unsigned access)
{
    return space->reads_imply_execute && (access & MEMORY_READ) ? access | MEMORY_EXECUTE : access;
}

/* Whether the range lies where a program may map, which leaves out any pages of the system's own. */
static inline bool space_is_user_range(const struct address_space *space, uint64_t address, uint64_t size)
{
    uint64_t top = space->user_top;
    return address <= top && size <= top - address;
}
