/* Converts signal numbers between Linux and GDB. */
#include "sim/gdb/signals.h"

#include <signal.h>
#include <stddef.h>

#include "support/containers/array.h"

enum {
    LINUX_FIRST_REAL_TIME = 32,
    LINUX_LAST_SIGNAL = 64,
};

/* GDB numbers the real-time signals 33 to 63 in a row, and has 32 and 64 elsewhere. */
enum {
    GDB_SIG33 = 45,
    GDB_SIG32 = 77,
    GDB_SIG64 = 78,
    GDB_UNKNOWN_SIGNAL = 143,
};

int gdb_signal_from_linux(int signal)
{
    /* GDB's numbers for the standard signals. One that is not listed has the same number in both. */
    static const uint8_t differing[] = {
        [SIGBUS] = 10,  [SIGUSR1] = 30, [SIGUSR2] = 31, [SIGCHLD] = 20, [SIGCONT] = 19, [SIGSTOP] = 17,
        [SIGTSTP] = 18, [SIGURG] = 16,  [SIGIO] = 23,   [SIGPWR] = 32,  [SIGSYS] = 12,
    };

    if (signal == SIGSTKFLT || signal > LINUX_LAST_SIGNAL)
        return GDB_UNKNOWN_SIGNAL;
    if ((size_t)signal < COUNT(differing))
        return differing[signal] ? differing[signal] : signal;
    if (signal == LINUX_FIRST_REAL_TIME)
        return GDB_SIG32;
    if (signal == LINUX_LAST_SIGNAL)
        return GDB_SIG64;
    return GDB_SIG33 + (signal - (LINUX_FIRST_REAL_TIME + 1));
}

int gdb_signal_to_linux(uint64_t number)
{
    for (int signal = LINUX_LAST_SIGNAL; signal > 0; signal--) {
        if ((uint64_t)gdb_signal_from_linux(signal) == number)
            return signal;
    }
    return 0;
}
