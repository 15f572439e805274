/*
 * Sends signals. One that needs no handler takes effect at once, so any call here may end or stop the receiver. A
 * process that stops or continues sends a signal in turn, to its parent.
 */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/posix/base/signal_state.h"

/* Fails only with -EAGAIN, on a full queue. */
int signal_send_to_process(struct process *process, const struct signal_info *info);

/* Fails only with -EAGAIN, on a full queue. */
int signal_send_to_thread(struct thread *thread, const struct signal_info *info);

/* As kill does for one process: a null one gives -ESRCH, another user's -EPERM, and signal 0 sends nothing. */
int signal_send_or_probe(const struct thread *sender, struct process *process, const struct signal_info *info);

/* As signal_send_or_probe, for tgkill. */
int signal_send_to_thread_or_probe(const struct thread *sender, struct thread *target, const struct signal_info *info);

/* From the thread to itself, as for SIGPIPE. */
void signal_send(struct thread *thread, int signal);

/* To `target`, or to the whole process if that is null. It sets source->queued unless the signal is dropped. */
void signal_send_from_source(struct process *process, struct thread *target, const struct signal_info *info,
                             struct signal_source *source);

/* Sends a signal that can be neither blocked nor ignored: if it is, it kills. */
void signal_force(struct thread *thread, const struct signal_info *info);

/* Wakes a parent that waits for the child, and sends it the signal unless that is 0. */
void signal_tell_parent(const struct process *child, int signal);

/* Finds threads to take the process's pending signals, after the chosen thread has blocked them or ended. */
void signal_offer_again(struct process *process);

/* Kills or stops the thread's process, if that is the effect of a signal that has been taken. */
void signal_take_default_action(struct thread *thread, int signal);

/*
 * Acts on the unblocked signals that have no handler. Returns the action of the first that has one, or null. A traced
 * thread treats every signal as if it had a handler, since the tracer must see it.
 */
const struct signal_action *signal_awaits_handler(struct thread *thread);
