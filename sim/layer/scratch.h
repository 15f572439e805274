/* A temporary directory that goes away with all that is in it, even if we crash or are killed. */
#pragma once

#include <sys/types.h>

#define SCRATCH_PREFIX ".sim-layer-"

struct scratch {
    char *directory; /* Absolute, with no links. Null until it is made. */
    pid_t remover;   /* The host's shell that removes the directory. */
    int lifeline;    /* The writing end of the remover's input. It goes to work when this is closed. */
};

/* Returns 0 or a negated errno. */
int scratch_create(struct scratch *scratch, const char *parent);
/* Returns once it has gone. It need not have been made. */
void scratch_remove(struct scratch *scratch);
