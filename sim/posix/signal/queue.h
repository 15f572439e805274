/* The signals that are pending for one thread or process. */
#pragma once

#include "sim/posix/base/signal_state.h"

struct queued_signal *signal_queue_add(struct kernel *kernel, struct signal_queue *queue,
                                       const struct signal_info *info);
/* The one in the set that is to be taken first, or null. */
struct queued_signal *signal_queue_first(const struct signal_queue *queue, uint64_t set);
/* From the process and all its threads. */
void signal_discard(struct process *process, uint64_t set);
