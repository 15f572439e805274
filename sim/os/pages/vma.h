/*
 * A space's mappings as a program sees them: the longest runs of pages that agree in access, flags and file. Linux
 * calls them virtual memory areas. They are not stored, but worked out from the regions, the files and the flags.
 */
#pragma once

#include "sim/os/pages/vm_flags.h"

enum {
    VMA_MAX_COUNT = 65530, /* The default of Linux's vm.max_map_count. */
    VMA_GUARD_PAGES = 256, /* The gap that is kept below a mapping that grows down. */
};

struct vma {
    uint64_t start, end; /* Equal if there is no such mapping. */
    unsigned access;     /* As the program asked for it. */
    unsigned flags;
    bool is_shared;
    const struct area *file; /* Null if it shows none. Valid until the mappings next change. */
    uint64_t offset;         /* In the file or the shared memory, of `start`. */
};

/* Visits the mappings from the lowest up, or those parts of them that lie in a range. */
#define VMA_FOR_EACH_IN(item, space, low, high)                                              \
    for (struct vma item = vma_first_in(space, low, high); /* NOLINT(*-macro-parentheses) */ \
         (item).start < (item).end; (item) = vma_first_in(space, (item).end, high))
#define VMA_FOR_EACH(item, space) VMA_FOR_EACH_IN (item, space, 0, UINT64_MAX)

/* The lowest mapping that overlaps a range, cut down to that range. */
struct vma vma_first_in(const struct address_space *space, uint64_t start, uint64_t end);
/* Whether a page and the one before it belong to one mapping. */
bool vma_continues_at(const struct address_space *space, uint64_t address);
/* Where the mapping that holds an address starts. It must be anonymous. */
uint64_t vma_start_of(const struct address_space *space, uint64_t address);
/* How far a new mapping may reach from a free address: to the next one, or to the gap that it keeps below itself. */
uint64_t vma_end_of_room(const struct address_space *space, uint64_t address);

/* Whether the space would be within VMA_MAX_COUNT if it had so many more. It counts only when that is in doubt. */
bool vma_has_room_for(struct address_space *space, size_t count);

static inline bool vma_is_anonymous(const struct vma *vma)
{
    return !vma->file && !vma->is_shared;
}
