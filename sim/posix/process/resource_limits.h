/*
 * Resource limits. Those on descriptors, data, the stack, the address space, threads and queued signals are enforced.
 * The rest are only kept.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* Gives the first process fixed limits in a repeatable run, and otherwise our own. */
void limits_inherit(struct process *process);

/* Gives the old limit and sets the new one. Either pointer may be null. */
int limits_exchange(const struct thread *caller, struct process *process, uint64_t resource,
                    const struct rlimit *wanted, struct rlimit *old);
