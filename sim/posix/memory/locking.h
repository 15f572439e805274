/* Locked memory. Nothing is ever paged out, so a lock only makes pages resident and counts against RLIMIT_MEMLOCK. */
#pragma once

#include "sim/os/base/kernel.h"

/* As mlock and munlock. `lock` is VM_LOCKED, VM_ANY_LOCK to leave the pages until they are touched, or 0 to unlock. */
int locking_set(struct thread *thread, uint64_t address, uint64_t length, unsigned lock);
/* Does the same to all the mappings that the process has now. */
int locking_set_all(struct process *process, unsigned lock);
