/* Confines a thread's system calls, as seccomp(2) describes. The filters see the guest's numbers and byte order. */
#pragma once

#include "sim/linux/abi/state.h"

static inline bool seccomp_is_on(const struct thread *thread)
{
    return linux_thread(thread)->seccomp.mode != 0;
}

/* As the system call seccomp. */
int64_t seccomp_operate(struct thread *thread, uint32_t operation, uint32_t flags, uint64_t address);

void seccomp_inherit(struct thread *child, const struct thread *parent);
void seccomp_free_thread(struct thread *thread);

/* The AUDIT_ARCH_ value by which filters and tracers know the process's ABI. */
uint32_t audit_architecture(const struct process *process);

/* What is to be done with the call that the thread is making: a SECCOMP_RET_ action, with its data. */
uint32_t seccomp_judge(const struct thread *thread, uint32_t number);

/* Whether the verdict lets the call be made. */
bool seccomp_allows(uint32_t verdict);

/* The name of a verdict's action, for --strace. */
const char *seccomp_action_name(uint32_t verdict);

/* Takes the place of a call that is not allowed: gives it a result, raises SIGSYS, or ends the thread. */
void seccomp_refuse(struct thread *thread, uint32_t verdict, uint32_t number, const char *name);
