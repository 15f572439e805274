/* The ways in which a handler can end a call, beyond returning a value. */
#pragma once

#include "sim/linux/abi/syscall_numbers.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/call/arguments.h"

enum {
    EREDIRECTED = FIRST_SYSTEM_RESULT, /* See syscall_redirect. */
};

/* Puts a value, or one of the host's errors negated, in the thread's registers as its ABI says. */
void syscall_set_result(struct thread *thread, int64_t result);

/* As syscall_set_result, where an error already has the guest's number. */
void syscall_set_guest_result(struct thread *thread, int64_t result);

/* For socketcall and ipc, whose handlers return what this does: turns the call into another, with these arguments. */
int syscall_redirect(struct thread *thread, enum syscall_name name, const uint64_t words[CALL_MAX_PARAMETERS]);

/* The handler for a call that has nothing to do here. */
int64_t sys_succeed(struct thread *thread, const struct argument *arg);

/* The handler for a call that a kernel may lack, so that its callers expect ENOSYS. */
int64_t sys_absent(struct thread *thread, const struct argument *arg);

/* The handler for a call that only root may make. */
int64_t sys_privileged(struct thread *thread, const struct argument *arg);
