/* Replaces a process's program with a guest's, a script's interpreter, or one of the host's. */
#pragma once

#include "sim/posix/base/path.h"
#include "sim/posix/call/arrays.h"

/* One call of execve, on its way from a name to a program. It changes as each script leads to its interpreter. */
struct launch {
    struct path path;
    const char *given_name;      /* As the caller gave it. */
    const char *name;            /* What the program is told that it was started as. */
    char *descriptor_name;       /* Null, or a name through /dev/fd for a path that starts from a descriptor. */
    bool name_closes_on_exec;    /* `name` goes through a descriptor that an interpreter would not have. */
    char name_in_root[PATH_MAX]; /* For a command of the root's that takes the place of the host's. */
    const char *confinement;     /* Null, or what confines the caller and would not hold a host program. */
    string_list arguments, environment;
    /* The last script's host name if it lies in the sysroot, for an interpreter of the host's. */
    char script_on_host[PATH_MAX];
    size_t script_index; /* The last script's place among the arguments. */
};

/* Starts a launch by finding the file. The caller then fills in the arguments and the environment. */
int execve_find(struct thread *thread, struct path_at at, struct launch *launch);

/* Gives -EKEEPREGISTERS once a guest program has started. For a host program it parks; see host_program_await. */
int execve_run(struct thread *thread, struct launch *launch);

/* Call it after execve_find, even if that has failed. */
void execve_free(struct launch *launch);
