/* Explains why a signal killed a program, and where. */
#pragma once

#include <stdio.h>

#include "cpu/engine/engine.h"
#include "loader/layout/layout.h"

struct crash {
    int signal;
    struct engine_stop stop; /* A fault, the system call that led to the signal, or nothing. */
    uint64_t location;       /* Where the thread is, if `stop` names no instruction. */
    const struct cpu *cpu;
    const struct engine_thread *thread;
    const struct layout *layout;
};

/* The signal that Linux sends for an instruction that could not retire. */
int crash_signal(const struct engine_stop *stop, const struct guest_memory *memory);

/* The cause, the instruction and the backtrace. `victim` names what was killed. */
void crash_write(const struct crash *crash, const char *victim, FILE *out);

/* Its parts. The place is the instruction and the backtrace. */
void crash_write_cause(const struct crash *crash, FILE *out);
void crash_write_place(const struct crash *crash, FILE *out);
void crash_write_pc(const struct crash *crash, FILE *out);
void crash_write_backtrace(const struct crash *crash, FILE *out);
