/* How much memory a process may have. */
#pragma once

#include "sim/os/pages/sharing.h"

/* In bytes. os/pages/residency.h says which pages are resident. */
struct memory_use {
    uint64_t total, locked;
    uint64_t resident, resident_as[PAGE_KIND_COUNT];
    uint64_t peak_resident;
    uint64_t data, stack, code;
};

struct memory_use memory_use_of(const struct process *process);

/* The size of the machine's memory, as a repeatable guest is told it. */
uint64_t memory_installed(const struct process *process);

/*
 * Whether the process could have so many more mappings, and the host has room for one more change. Linux lets a new
 * mapping pass its limit by one, so that asks for a count of 0.
 */
bool memory_may_add_mappings(const struct process *process, unsigned count);
/* Whether RLIMIT_AS and RLIMIT_DATA allow this much more. Data is private and writable. */
bool memory_may_grow(const struct process *process, uint64_t size, bool is_data);
/* Memory is overcommitted: this refuses only a single request that is larger than the machine. */
bool memory_may_commit(const struct process *process, uint64_t size);

/* RLIMIT_MEMLOCK, which does not bind the superuser. If it is 0, any attempt to lock gives EPERM. */
uint64_t memory_lock_limit(const struct process *process);
bool memory_may_lock(const struct process *process, uint64_t size);
/* The first stack is mapped whole, but a kernel would not yet have mapped, or locked, the part below this address. */
uint64_t memory_end_of_spare_stack(const struct address_space *space);
