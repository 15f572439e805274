/* What each signal does to a process. */
#pragma once

#include "sim/posix/base/state.h"

#define SIGNALS_OF_FAULTS \
    (signal_bit(SIGSEGV) | signal_bit(SIGBUS) | signal_bit(SIGILL) | signal_bit(SIGTRAP) | signal_bit(SIGFPE))
#define SIGNALS_THAT_STOP (signal_bit(SIGSTOP) | signal_bit(SIGTSTP) | signal_bit(SIGTTIN) | signal_bit(SIGTTOU))
#define SIGNALS_UNBLOCKABLE (signal_bit(SIGKILL) | signal_bit(SIGSTOP))

enum signal_effect {
    SIGNAL_DOES_NOTHING,
    SIGNAL_STOPS,
    SIGNAL_KILLS,
    SIGNAL_RUNS_HANDLER,
};

enum signal_effect signal_effect(const struct process *process, int signal);
void signal_set_action(struct process *process, int signal, struct signal_action action);

static inline struct signal_action *signal_action_of(const struct process *process, int signal)
{
    return &process_signals(process)->actions->of[signal];
}
