/*
 * Finds the frame that a thread has reached by other means than a call or a plain return: a longjmp, an exception, or a
 * switch of coroutines. Such an arrival is a *landing*.
 *
 * A frame is *resumed* when control comes back to the function that made its call, with the stack pointer that it had
 * then. That frame is looked for on the running stack and then on the parked ones (parking.h). If there is none, and
 * the stack pointer is far from the running stack, a new stack has started. If several parked stacks have one, the
 * guest has copied one of them back into place, and the return addresses on its stack say which.
 */
#pragma once

#include "cpu/calls/tracker/state.h"

/* Where control has arrived. */
struct landing {
    uint64_t from; /* A location in the function that is left. */
    uint64_t location, stack_pointer;
    uint64_t task;      /* 0 unless the guest names the stack that it resumes. */
    bool starts_afresh; /* The location is a function's entry, so it resumes only a call that would return there. */
    const struct cpu *cpu;
};

/* Makes `stack` the one that the thread is now on, with the right frame on top. */
void landing_follow(struct tracker *tracker, struct shadow_stack *stack, struct landing landing);
/* Ends the handler whose stack this is, and goes on with what it interrupted, another task, or a new one. */
void landing_leave_interrupt(struct tracker *tracker, struct shadow_stack *stack, struct landing landing);
