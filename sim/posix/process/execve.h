/* Replaces a process's program with a guest's, a script's interpreter, or one of the host's. */
#pragma once

#include "sim/posix/base/path.h"
#include "sim/posix/call/arrays.h"

struct launch {
    struct path path;
    const char *given_name;
    const char *name;            /* What the program is told that it was started as. */
    char *descriptor_name;       /* Null, or a name through /dev/fd for a path that starts from a descriptor. */
    bool name_closes_on_exec;    /* It goes through a descriptor that an interpreter would not have. */
    char name_in_root[PATH_MAX]; /* For a command of the root's that takes the place of the host's. */
    string_list arguments, environment;
    char script_on_host[PATH_MAX]; /* For a host's interpreter, if the last script lies in the sysroot. */
    size_t script_index;           /* The last script's place among the arguments. */
};

/* Starts a launch by finding the file. The caller then fills in the arguments and the environment. */
int execve_find(struct thread *thread, struct path_at at, struct launch *launch);

/* Gives -EKEEPREGISTERS once a guest program has started. For a host program it parks; see host_program_await. */
int execve_run(struct thread *thread, struct launch *launch);

/* Call it after execve_find, even if that has failed. */
void execve_free(struct launch *launch);
