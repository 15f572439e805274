/* The alternate stack for signal handlers. */
#pragma once

#include "sim/os/abi/tables.h"
#include "sim/posix/base/signal_state.h"

extern const struct guest_struct signal_stack_layout; /* A struct signal_stack. */

/* As sigaltstack shows it and changes it. */
struct signal_stack signal_stack_get(const struct thread *thread);
int signal_stack_set(struct thread *thread, struct signal_stack wanted);

/* The address below which the frame for a handler with these flags goes. */
uint64_t signal_stack_top(const struct thread *thread, uint64_t action_flags);
/* Call it once a frame has recorded the stack. */
void signal_stack_disarm(struct thread *thread);
