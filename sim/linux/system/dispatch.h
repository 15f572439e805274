/* Takes a thread through a system call: from its registers to a row, and from the row's handler back. */
#pragma once

#include "sim/os/base/kernel.h"

/* Carries out the call that the thread's registers describe, and leaves its result there; or parks the thread. */
void syscall_begin(struct thread *thread, const struct engine_stop *stop);

/* Tries the call again, once the thread has been woken. */
void syscall_attempt(struct thread *thread);
