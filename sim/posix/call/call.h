/* What any POSIX system does as a call parks, and as it ends. */
#pragma once

#include "sim/posix/call/arguments.h"

/* Keeps the call's files open while it is parked, even if their descriptors are closed. Use it at the first parking. */
void call_retain_files(struct thread *thread, const struct call_arguments *call);

/* Takes the thread out of its call, and releases the call's files. Use it before call_finish, or as a thread ends. */
void call_release(struct thread *thread);

/*
 * Ends a call. -EREPEAT starts it again. So does -ERESTARTABLE, unless a handler without SA_RESTART is due, which makes
 * it -EINTR. -EKEEPREGISTERS sets nothing. Any other result goes to `set_result`, which writes the system's result
 * registers. A signal that interrupted the call is then delivered.
 */
void call_finish(struct thread *thread, int64_t result, void (*set_result)(struct thread *thread, int64_t result));
