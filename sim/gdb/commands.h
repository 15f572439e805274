/* Answers GDB's packets while the guest is stopped. */
#pragma once

#include "sim/gdb/session.h"

/* What a packet asks the stub to do with the guest. */
enum gdb_action {
    GDB_STAY_STOPPED,
    GDB_RESUME,
    GDB_DETACH,
    GDB_KILL,
};

/* Carries out one packet and writes its reply. A packet that resumes the guest gets none until the next stop. */
enum gdb_action gdb_handle_packet(struct gdb_session *session, const char *packet, FILE *reply);
