/* Has the host hold a thread that has given up rights to those that it has left; see posix/base/host_rights.h. */
#pragma once

#include "sim/linux/syscall/row.h"

/* Runs the row's handler, while the host sees the caller's credentials. */
int64_t perform_as_caller(struct thread *thread, const struct syscall *row, const struct argument *arg);
