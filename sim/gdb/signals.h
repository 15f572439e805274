/* GDB's protocol has signal numbers of its own, which differ from Linux's. */
#pragma once

#include <stdint.h>

int gdb_signal_from_linux(int signal);
/* Returns 0 if Linux has no such signal. */
int gdb_signal_to_linux(uint64_t number);
