/* What any POSIX system does as a call parks, and as it ends. */
#pragma once

#include "sim/posix/call/arguments.h"

/* For a call that parks for the first time. Closing a descriptor must not disturb a call that is blocked on it. */
void call_retain_files(struct thread *thread, const struct call_arguments *call);

/* Takes the thread out of its call, and lets go of what that holds. */
void call_abandon(struct thread *thread);

/* Gives the thread its result, or makes it start the call again, and delivers any signal that interrupted it. */
void call_finish(struct thread *thread, int64_t result, void (*set_result)(struct thread *thread, int64_t result));
