/* What a signal says of its cause. */
#pragma once

#include "sim/os/base/kernel.h"
#include "sim/posix/base/signal_state.h"

/* For a signal that a thread sends. */
struct signal_info signal_info_from(const struct thread *sender, int number, int code);

/* What SIGCHLD or waitid says of a child: its end, or else its last change. */
struct signal_info signal_info_of_child(const struct process *child);

/* For an instruction that could not retire. */
struct signal_info signal_info_of_fault(struct thread *thread, const struct engine_stop *stop);
