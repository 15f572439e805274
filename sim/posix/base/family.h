/* A process's place among the others. */
#pragma once

#include <sys/types.h>

#include "sim/os/sched/wait.h"

struct family {
    struct process *parent; /* Null for the first process, and for an orphan. */
    struct list children;   /* The oldest first, zombies included. */
    struct list_link sibling;
    struct wait_queue child_changes; /* Woken when a child ends, stops or continues. */
    struct wait_queue departures;    /* Woken when this process ends or leaves its program. */

    int exit_signal;         /* For the parent, */
    int parent_death_signal; /* and from it. */
    int job_change;          /* The signal that stopped it, or SIGCONT, until the parent has waited for that. */
    bool holds_parent;       /* In vfork. */
    bool has_run_execve;
    bool is_zombie;
    bool adopts_orphans;
    bool has_left_terminal;

    /* If it stands for a host program. Otherwise the ID is 0. */
    pid_t host_id;
    int host_pidfd;
};
