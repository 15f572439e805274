/* The signals that are pending for one thread or process. */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/posix/base/signal_state.h"

struct queued_signal *signal_queue_add(struct kernel *kernel, struct signal_queue *queue,
                                       const struct signal_info *info);
void signal_queue_free(struct kernel *kernel, struct signal_queue *queue);

/* The one in the set that is to be taken first, or null. */
struct queued_signal *signal_queue_first(const struct signal_queue *queue, uint64_t set);

/* The set that is pending for the thread or its process, blocked or not. */
uint64_t signal_pending(const struct thread *thread);

/* Takes the first pending signal that is in the set. Returns false if there is none. */
bool signal_take(struct thread *thread, uint64_t set, struct signal_info *info);

/* Drops the signals in the set, from the process and all its threads. */
void signal_discard(struct process *process, uint64_t set);
