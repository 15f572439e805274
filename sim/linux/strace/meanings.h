/*
 * Shows arguments by their meanings, such as SEEK_SET, where a call's row says only that they are numbers or pointers.
 */
#pragma once

#include "sim/linux/abi/syscall_numbers.h"
#include "sim/posix/call/arguments.h"

struct shown_argument {
    FILE *out;
    const struct thread *thread;
    const struct argument *argument; /* Within the call's array, so argument[1] is the next argument. */
    int64_t result;
};

struct constant;

/* How to show one parameter of one call: with the names of constants, or by a function. */
struct meaning {
    enum syscall_name name;
    const char *parameter;
    const struct constant *constants;
    bool (*print)(const struct shown_argument *shown); /* Returns false if it has printed nothing. */
};

/* Ending with one that has no parameter. */
extern const struct meaning strace_meanings[];

/* Returns false if it has printed nothing. */
bool strace_print_meaning(enum syscall_name name, const char *parameter, const struct shown_argument *shown);
