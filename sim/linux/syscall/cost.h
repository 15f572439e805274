/* Charges each of Linux's calls for its kind of work; see sim/os/time/kernel_time.h. */
#pragma once

#include "sim/linux/syscall/row.h"

/* Before the call is carried out, since it may end the thread. The row is null for a call that we lack. */
void syscall_charge_begin(struct thread *thread, const struct syscall *row);

/* For what only the result tells, such as the bytes copied. */
void syscall_charge_end(struct thread *thread, const struct syscall *row, int64_t result);

/* Whether real Linux would serve the thread's call in its vDSO, with no entry to the kernel. */
bool syscall_is_served_by_vdso(const struct thread *thread, enum syscall_name name);
