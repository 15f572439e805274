/*
 * The state of a debugging session. stub.c decides from it when the guest stops, and commands.c changes it as GDB asks.
 */
#pragma once

#include "sim/gdb/connection.h"
#include "sim/gdb/watchpoints.h"
#include "sim/platform/platform.h"

enum {
    GDB_NO_THREAD = 0,
};

struct gdb_session {
    struct platform *platform;
    struct engine *engine;
    const struct guest *guest;
    bool wants_no_acknowledgements;

    ARRAY(uint64_t) breakpoints;
    watchpoint_list watchpoints;
    uint32_t stepping_thread;  /* The thread to stop after one instruction, or GDB_NO_THREAD. */
    uint64_t stop_instruction; /* Stop once this many have retired; 0 for no such stop. */
    int signal_to_send;        /* The signal that GDB wants delivered on resuming, or 0. */
    uint32_t signalled_thread; /* The thread that gets `signal_to_send`. */

    /* About the present stop. */
    struct cost now;
    int signal;
    uint32_t stopped_thread;
    uint32_t selected_thread; /* The thread whose registers and memory GDB reads and writes. */
    struct watch_hit hit;
};

/* Returns false if the debugged process has no thread with this ID. */
bool gdb_find_thread(const struct gdb_session *session, uint32_t id, struct platform_thread *thread);
