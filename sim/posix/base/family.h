/* A process's relations with other processes: its parent, its children, its group and its session. */
#pragma once

#include "sim/os/base/kernel.h"

struct family {
    pid_t group_id, session_id;
    bool has_left_terminal; /* It has given up its session's controlling terminal. */

    struct process *parent; /* Null for the first process, and for an orphan. */
    struct list children;   /* The oldest first, zombies included. */
    struct list_link sibling;
    struct list tracees;               /* Each struct tracee of the threads that it traces. */
    struct processor_use children_use; /* Of the children that it has waited for. */
    struct wait_queue child_changes;   /* Woken when a child ends, stops or continues. */
    struct wait_queue departures;      /* Woken when this process ends or leaves its program. */

    int exit_signal;         /* What its parent gets when it ends, or 0. */
    int parent_death_signal; /* What it gets when its parent ends, or 0. */
    int job_change;          /* The signal that stopped it, or SIGCONT, until the parent has waited for that. */
    int stop_signal;         /* The signal that last stopped it. */
    bool holds_parent;       /* Its parent waits in vfork. */
    bool has_run_execve;
    bool is_zombie;
    bool adopts_orphans; /* It is a subreaper. */

    pid_t host_id;  /* 0, or the host program that it stands in for; see exec/host_program.h. */
    int host_pidfd; /* For that host program, or -1. */
};

/* Does nothing unless the process stands in for a host program. */
static inline void family_signal_host_program(const struct family *family, int signal)
{
    if (family->host_id)
        kill(family->host_id, signal);
}
