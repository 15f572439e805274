/* What is known of mapped pages beside their access and their file. The flags have the names that Linux gives them. */
#pragma once

#include "sim/os/base/address_space.h"

enum vm_flag {
    VM_UNREADABLE = 1 << 0, /* The program asked for some access, but not to read. The hardware lets it all the same. */
    VM_GROWSDOWN = 1 << 1,
    VM_LOCKED = 1 << 2,
    VM_LOCKONFAULT = 1 << 3,
    VM_DONTCOPY = 1 << 4,   /* Left out of a forked space. */
    VM_WIPEONFORK = 1 << 5, /* Zeros in a forked space. */
    VM_SEALED = 1 << 6,
    VM_UNWRITABLE = 1 << 7, /* It may never be made writable: the opposite of Linux's VM_MAYWRITE. */

    /* These only show in the list of mappings, and keep neighbours apart there. */
    VM_SEQ_READ = 1 << 8,
    VM_RAND_READ = 1 << 9,
    VM_NORESERVE = 1 << 10,
    VM_DONTDUMP = 1 << 11,
    VM_HUGEPAGE = 1 << 12,
    VM_NOHUGEPAGE = 1 << 13,
    VM_MERGEABLE = 1 << 14,
    VM_DROPPABLE = 1 << 15,

    VM_NAME_SHIFT = 16,
    VM_NAME = 0x7fff << VM_NAME_SHIFT, /* The number of the mapping's name, or 0; see vma_names.h. */

    VM_ALL = VM_NAME | ((1 << VM_NAME_SHIFT) - 1),
    VM_ANY_LOCK = VM_LOCKED | VM_LOCKONFAULT,
};

/* Pages with no flags have no range, and ranges that touch differ in their flags. */
struct vm_flags_range {
    uint64_t start, end;
    unsigned flags;
};

#define VM_FLAGS_FOR_EACH(item, space) RANGE_MAP_FOR_EACH (const struct vm_flags_range, item, &(space)->vm_flags)

unsigned vm_flags_at(const struct address_space *space, uint64_t address);
/* The flags that any page of the range has. */
unsigned vm_flags_in(const struct address_space *space, uint64_t start, uint64_t end);
/* How many bytes of the range have a flag. */
uint64_t vm_flags_size(const struct address_space *space, uint64_t start, uint64_t end, enum vm_flag flag);

/* Clears some flags and then sets some. Every change to a space's mappings comes here, if only to clear all. */
void vm_flags_change(struct address_space *space, uint64_t start, uint64_t end, unsigned cleared, unsigned set);
