/* The lines of /proc/PID/status that say who a process is, and what it may do. */
#pragma once

#include "sim/posix/path/virtual_files.h"

/* Uid, Gid and Groups. */
void procfs_print_identity(FILE *out, const struct subject *subject);

/* The capabilities, NoNewPrivs and Seccomp. */
void procfs_print_privileges(FILE *out, const struct subject *subject);

/* Whether the reader may see this file of the subject's. `name` is below /proc/PID, and starts with a slash. */
bool procfs_may_show(const struct subject *subject, const char *name);
