/* Maps zeros and open files into a process, as mmap and its kin do. */
#pragma once

#include "sim/posix/file/file.h"

struct mapping {
    uint64_t address, size;
    unsigned access;
    bool is_shared;
    struct file *file; /* Null for zeros. */
    uint64_t offset;
};

/* Replaces whatever was in its range. It checks neither the address nor the process's limits. */
int mapping_install(struct process *process, const struct mapping *mapping);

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

/* What mprotect, msync and their kin ask of a range: that it starts at a page, and is all mapped. */
int mapping_check_range(const struct thread *thread, uint64_t address, uint64_t length);

/* Moves the end of the heap, and gives new pages this access. Returns the end, which is the old one if it failed. */
uint64_t mapping_set_break(struct thread *thread, uint64_t wanted, unsigned access);
