/* The commands that a user types after `monitor` in GDB. */
#pragma once

#include "sim/gdb/session.h"

/* Writes the text that GDB is to show. An unknown command gets the list of commands. */
void gdb_run_monitor_command(struct gdb_session *session, const struct platform_thread *thread, const char *command,
                             FILE *out);
