/*
 * What system calls cost. A call pays for entering the kernel, for its kind of work and for the bytes that it copies,
 * by the core file's estimates. Nothing here depends on what a descriptor leads to, or on how long the host took.
 */
#pragma once

#include "cpu/guest/kernel_cost.h"
#include "sim/linux/syscall/row.h"

/* Before the call is carried out, since it may end the thread. The row is null for a call that we lack. */
void kernel_time_begin_call(struct thread *thread, const struct syscall *row);
/* For what only the result tells, such as the bytes copied. */
void kernel_time_end_call(struct thread *thread, const struct syscall *row, int64_t result);

/* For work that a call does only sometimes. WORK_SWITCH also counts a context switch. */
void kernel_time_charge(struct thread *thread, enum kernel_work work);
/* For bytes that a call has copied, if its result does not count them. */
void kernel_time_charge_bytes(struct thread *thread, uint64_t count);

/* Processor time, in nanoseconds. Under `exec`, all of it is the user's. */
struct split_time {
    uint64_t user, system;
};

struct split_time kernel_time_split(const struct kernel *kernel, const struct processor_use *use);
/* Sets the two times of a `struct rusage`. */
void kernel_time_report(const struct kernel *kernel, const struct processor_use *use, struct rusage *usage);
