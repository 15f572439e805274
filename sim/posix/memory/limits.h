/* How much memory a process may have. */
#pragma once

#include "sim/os/base/kernel.h"

/* In bytes. Which pages the host has in memory is not repeatable, so all that can be accessed count as resident. */
struct memory_use {
    uint64_t total, resident;
    uint64_t data, stack, code;
};

struct memory_use memory_use_of(const struct address_space *space);

/* The size of the machine's memory, as a repeatable guest is told it. */
uint64_t memory_installed(const struct process *process);

bool memory_may_add_mapping(const struct process *process);
/* Whether RLIMIT_AS, RLIMIT_DATA and the count of mappings allow this much more. Data is private and writable. */
bool memory_may_grow(const struct process *process, uint64_t size, bool is_data);
/* Memory is overcommitted: this refuses only a single request that is larger than the machine. */
bool memory_may_commit(const struct process *process, uint64_t size);
