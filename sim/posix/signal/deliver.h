/* Enters and leaves signal handlers, and keeps the mask that decides when. A frame's layout is the system's own. */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/posix/base/signal_state.h"

void signal_set_mask(struct thread *thread, uint64_t mask);

/* Replaces the mask until the present call is over, as ppoll does. A handler that interrupts it runs with this one. */
void signal_mask_during_call(struct thread *thread, uint64_t mask);

/* Undoes signal_mask_during_call, if there was one. */
void signal_restore_mask(struct thread *thread);

/* The mask that a frame must hold, to go back to after the handler. */
uint64_t signal_mask_to_save(const struct thread *thread);

/* For a signal that has been taken, and has a handler. */
void signal_enter_handler(struct thread *thread, const struct signal_info *info);

/* Acts on all unblocked signals, unless the thread is traced. Call it before the thread goes back to guest code. */
void signal_deliver(struct thread *thread);

/* For a fault: forces the signal on the thread, and delivers it before anything else can happen. */
void signal_raise(struct thread *thread, const struct signal_info *info);

/* For sigreturn, once the system has restored the thread from its frame, or has found none there. */
void signal_return(struct thread *thread, bool is_frame_valid);

/* As sigtimedwait: takes a signal of the set, parks, or gives -EAGAIN after so many nanoseconds. */
int signal_await(struct thread *thread, uint64_t set, uint64_t duration, struct signal_info *info);
