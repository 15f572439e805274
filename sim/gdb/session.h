/* What the stub's two halves share: stub.c decides when the guest stops, and commands.c answers GDB while it has. */
#pragma once

#include "sim/gdb/connection.h"
#include "sim/gdb/watchpoints.h"
#include "sim/platform/platform.h"

enum {
    GDB_NO_THREAD = 0,
};

enum gdb_wish {
    GDB_STAYS, /* The guest stays stopped. */
    GDB_RESUMES,
    GDB_DETACHES,
    GDB_KILLS,
};

struct gdb_session {
    struct platform *platform;
    struct engine *engine;
    const struct guest *guest;
    bool wants_no_acknowledgements;

    ARRAY(uint64_t) breakpoints;
    watchpoint_list watchpoints;
    uint32_t stepping_thread;  /* Or GDB_NO_THREAD. */
    uint64_t stop_instruction; /* Stop once this many have retired; 0 for no such stop. */
    int signal_to_send;        /* Or 0. */
    uint32_t signalled_thread;

    /* About the present stop. */
    struct cost now;
    int signal;
    uint32_t stopped_thread, chosen_thread;
    struct watch_hit hit;
};

/* Writes the reply, unless the guest is to go on. */
enum gdb_wish gdb_obey(struct gdb_session *session, const char *packet, FILE *reply);
void gdb_write_stop_reply(const struct gdb_session *session, FILE *reply);

/* GDB has numbers of its own. */
int gdb_signal_number(int signal);
bool gdb_find_thread(const struct gdb_session *session, uint32_t id, struct platform_thread *thread);
