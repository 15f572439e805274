/*
 * What stays out. Each call fails as it does on a kernel that was built without its feature, or else as it does for an
 * ordinary user, so that programs fall back on something else. The user is told once for each feature.
 */
#pragma once

#include "sim/linux/abi/syscall_numbers.h"

/* For a call that has no row: warns, and gives its error. It gives 0 for one that is not known to be left out. */
int absent_call(const struct thread *thread, enum syscall_name name);

/* For clone and unshare: if the flags ask for a namespace, it warns and gives the error. Otherwise it gives 0. */
int absent_namespaces(const struct thread *thread, uint64_t flags);
