/* What some arguments mean, where a call's row has only to know that they are numbers or pointers. */
#pragma once

#include "sim/linux/abi/syscall_numbers.h"
#include "sim/posix/call/arguments.h"

struct shown_argument {
    FILE *out;
    const struct thread *thread;
    const struct argument *argument; /* The call's later ones follow it. */
    int64_t result;
};

/* `position` counts the arguments that the guest passes, from 0. Returns false if it has printed nothing. */
bool strace_print_meaning(enum syscall_name name, unsigned position, const struct shown_argument *shown);
