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

int mapping_protect(struct thread *thread, uint64_t address, uint64_t size, unsigned access);
