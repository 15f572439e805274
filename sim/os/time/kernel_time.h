/*
 * What system calls cost. A call pays for entering the kernel, for its kind of work and for the bytes that it copies,
 * by the core file's estimates. Nothing here depends on what a descriptor leads to, or on how long the host took.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* Charges for entering the kernel and for one piece of this kind of work, and counts a system call. */
void kernel_time_charge_call(struct thread *thread, enum kernel_work work);
/* Charges for `count` more pieces of a kind of work, within one call. */
void kernel_time_charge_many(struct thread *thread, enum kernel_work work, uint64_t count);

/* Charges for work that a call does only sometimes. WORK_SWITCH also counts a context switch. */
void kernel_time_charge(struct thread *thread, enum kernel_work work);
/* Charges for bytes that a call has copied. */
void kernel_time_charge_bytes(struct thread *thread, uint64_t count);

/* Records page faults that the thread has taken. The engine has put their cycles in the profile and on its clock. */
void kernel_time_record_page_faults(struct thread *thread, uint64_t count);

/* Processor time, in nanoseconds. Under `exec`, all of it counts as user time. */
struct split_time {
    uint64_t user, system;
};

struct split_time kernel_time_split(const struct kernel *kernel, const struct processor_use *use);
