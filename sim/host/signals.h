/* Catches host signals that are meant for the program, and holds them until the run has time for them. */
#pragma once

#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    SIGNAL_COUNT = 64,
};

_Static_assert(SIGNAL_COUNT == NSIG - 1, "a set of the host's signals is a uint64_t");

/* A signal's bit in a set. */
static inline uint64_t signal_bit(int signal)
{
    return (uint64_t)1 << (signal - 1);
}

/* The set must not be empty. */
static inline int signal_lowest(uint64_t set)
{
    return __builtin_ctzll(set) + 1;
}

struct signal_origin {
    bool is_from_terminal;
    pid_t sender;
};

/* Starts to catch the signals in `set`. Those that are also in `interrupting` make host calls fail with EINTR. */
void host_signals_catch(uint64_t set, uint64_t interrupting);

/* The set of those that have come since the last call. */
uint64_t host_signals_take(void);

/* Where the latest signal with this number came from. */
struct signal_origin host_signals_origin(int number);

/* As ppoll, except that it does not wait if a signal or a request to stop has come already. */
void host_signals_poll(struct pollfd *descriptors, size_t count, const struct timespec *timeout);
