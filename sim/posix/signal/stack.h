/* The alternate stack for signal handlers. */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/posix/base/signal_state.h"

/* As sigaltstack shows it. */
struct signal_stack signal_stack_get(const struct thread *thread);

/* As sigaltstack changes it. `smallest_size` is the ABI's MINSIGSTKSZ. */
int signal_stack_set(struct thread *thread, struct signal_stack wanted, uint64_t smallest_size);

/* The address below which the frame for a handler with these flags goes. */
uint64_t signal_stack_top(const struct thread *thread, uint64_t action_flags);

/* Call it once a frame has recorded the stack. */
void signal_stack_disarm(struct thread *thread);
