/* Maps zeros and open files into a process, as mmap and its kin do. */
#pragma once

#include "sim/posix/file/file.h"

struct mapping {
    uint64_t address, size;
    unsigned access;
    bool is_shared;
    struct file *file; /* Null for zeros. */
    uint64_t offset;
    unsigned vm_flags;
};

/* Replaces whatever was in its range. It checks neither the address nor the process's limits. */
int mapping_install(struct process *process, const struct mapping *mapping);
/* Does the same if the limits allow it, and locks or populates the pages as mmap's flags and mlockall ask. */
int mapping_add(struct process *process, const struct mapping *mapping, int flags);

/*
 * As mmap, with the host's flags. The mapping's address is a hint unless they fix it, and its size need not be whole
 * pages. Gives the address.
 */
int64_t mapping_create(struct thread *thread, struct mapping mapping, int flags);

/* The file that a descriptor gives to mmap. */
int mapping_find_file(struct thread *thread, int64_t number, struct file **file);

/* As munmap. */
int mapping_remove(struct thread *thread, uint64_t address, uint64_t length);

/* Changes the access of whole pages that are mapped. */
int mapping_protect(struct thread *thread, uint64_t address, uint64_t size, unsigned access);

/* Changes the flags of whole pages that are mapped, if the limit on mappings allows. */
int mapping_change_flags(struct process *process, uint64_t start, uint64_t end, unsigned cleared, unsigned set);

/* Extends a mapping with VM_GROWSDOWN to an address below it that the thread has missed. False if none may. */
bool mapping_grow_down(struct thread *thread, uint64_t address);

/* Whether a range starts at a page, and does not wrap round once its length is whole pages. */
bool mapping_is_valid_range(const struct address_space *space, uint64_t address, uint64_t length);

/* What mprotect, msync and their kin ask of a range: that it starts at a page, and is all mapped. */
int mapping_check_range(const struct thread *thread, uint64_t address, uint64_t length);

/* Moves the end of the heap, and gives new pages this access. Returns the end, which is the old one if it failed. */
uint64_t mapping_set_break(struct thread *thread, uint64_t wanted, unsigned access);
