/*
 * What the host's kernel gives sim when it starts it for a foreign program, as a binfmt_misc interpreter. The arguments
 * are then sim's name, the program's path, the program's argv[0] with the flag P, and the rest of its arguments.
 */
#pragma once

#include <stdbool.h>

struct kernel_handover {
    char **words;               /* The program's path, its arguments after argv[0], and a null pointer. */
    const char *first_argument; /* Null without the flag P. */
    const char *script;         /* Null, or the script that was executed, of which the program is the interpreter. */
    int program_fd;             /* With the flag O, the open program, which the first process takes over. Or -1. */
    bool gives_privileges;      /* With the flag C, sim has the rights of a set-user-ID program. */
};

/* False if it is not the kernel that has made up these arguments. Otherwise it may rearrange them. */
bool handover_receive(struct kernel_handover *handover, int argc, char **argv);
