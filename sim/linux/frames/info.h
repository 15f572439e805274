/* A guest's siginfo_t, which is a union: the signal's number and code say which layout it has. */
#pragma once

#include "sim/os/abi/tables.h"
#include "sim/posix/base/signal_state.h"

enum {
    SIGNAL_INFO_SIZE = 128,
};

enum signal_info_kind {
    INFO_OF_SENDER,
    INFO_OF_QUEUE,
    INFO_OF_TIMER,
    INFO_OF_CHILD,
    INFO_OF_FAULT,
    INFO_OF_POLL,
    INFO_OF_CALL,
    INFO_KIND_COUNT,
};

extern const struct guest_struct signal_info_layouts[INFO_KIND_COUNT];

/* A copy with Linux's signal numbers in place of the host's. */
struct signal_info signal_info_to_guest(const struct signal_info *info);

int signal_info_write(struct thread *thread, uint64_t address, const struct signal_info *info);
/* Reads a siginfo that the thread wants to send. `number`, the host's number for the signal, replaces si_signo. */
int signal_info_read(const struct thread *thread, uint64_t address, int number, pid_t receiver,
                     struct signal_info *info);
