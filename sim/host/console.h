/* The run's standard streams, as firmware reaches them through semihosting, a UART or a trace port. */
#pragma once

#include "sim/host/progress.h"
#include "support/base/bits.h"

enum {
    CONSOLE_BUFFER_SIZE = 4096,
};

/* To start one, set `streams` and `progress`, and zero the rest. */
struct console {
    const int *streams;        /* The host's descriptors, by the standard numbers. */
    struct progress *progress; /* Or null. */
    uint8_t buffer[CONSOLE_BUFFER_SIZE];
    size_t buffered;
    bool is_broken; /* Standard output is a pipe that nobody reads. */
    bool has_read_terminal;
    bool has_next; /* console_has_input has had to read a byte ahead. */
    uint8_t next;
};

/* `stream` is STDOUT_FILENO or STDERR_FILENO. */
void console_write(struct console *console, int stream, const void *bytes, size_t size);
void console_flush(struct console *console);

/* From anything but a terminal it fills the buffer or reaches the end, so that a pipe's timing cannot show. */
size_t console_read(struct console *console, void *bytes, size_t size);
/* Waits for a pipe to answer, so that its timing cannot show, but not for a terminal. */
bool console_has_input(struct console *console);
