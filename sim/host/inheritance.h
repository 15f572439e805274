/* What we were started with, recorded before we change any of it for our own sake. It is the program's to inherit. */
#pragma once

#include <signal.h>
#include <sys/resource.h>

#include "support/containers/array.h"

enum {
    STREAM_COUNT = 3, /* Standard input, output and error. */
};

struct inheritance {
    int streams[STREAM_COUNT]; /* The host's descriptor for each, or -1 if it is closed. */
    sigset_t ignored, blocked;
    ARRAY(int) descriptors; /* Past standard error, in order. */
    struct rlimit descriptor_limit;
    struct termios *terminal; /* The terminal's settings. Null unless standard input and output are both terminals. */
};

/* Call it before catching any signal, and before opening any file that is not kept apart. */
void inheritance_capture(struct inheritance *inheritance);
void inheritance_free(struct inheritance *inheritance);

/*
 * Moves a descriptor of our own to where the program does not inherit it, even if a standard stream is closed. Gives
 * its new number, or -1 if it was -1.
 */
int inheritance_keep_apart(int fd);

/* Puts back the terminal's settings, after we have stopped a program that had no chance to. */
void inheritance_restore_terminal(const struct inheritance *inheritance);
