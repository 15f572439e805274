/* Waits for a child to end, stop or continue. */
#pragma once

#include <sys/wait.h>

#include "sim/os/base/kernel.h"
#include "sim/posix/base/signal_state.h"

struct child_search {
    idtype_t kind; /* P_ALL, P_PID or P_PGID. */
    pid_t id;
    uint32_t options;    /* As for waitid. */
    bool skips_ordinary; /* Children that send SIGCHLD when they end do not count, as with __WCLONE. */
    bool takes_unusual;  /* Children that send another signal, or none, count, as with __WCLONE or __WALL. */
};

/* As waitid. It may park. It leaves `info` as it is if WNOHANG finds nothing. `usage` may be null. */
int wait_for_child(struct thread *thread, const struct child_search *search, struct signal_info *info,
                   struct rusage *usage);
