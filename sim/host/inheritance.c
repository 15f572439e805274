/* Records the signals, descriptors and terminal settings that sim was started with. */
#include "sim/host/inheritance.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

#include "support/base/alloc.h"

static void list_descriptors(struct inheritance *inheritance)
{
    DIR *listing = opendir("/proc/self/fd");
    if (!listing)
        return;

    for (const struct dirent *entry; (entry = readdir(listing));) {
        int number = (int)strtol(entry->d_name, NULL, 10);
        if (number > STDERR_FILENO && number != dirfd(listing))
            *ARRAY_PUSH(&inheritance->descriptors) = number;
    }
    closedir(listing);
}

void inheritance_capture(struct inheritance *inheritance)
{
    *inheritance = (struct inheritance){ 0 };
    sigprocmask(SIG_BLOCK, NULL, &inheritance->blocked);
    sigemptyset(&inheritance->ignored);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            sigaddset(&inheritance->ignored, number);
    }
    for (int number = 0; number < STREAM_COUNT; number++)
        inheritance->streams[number] = fcntl(number, F_GETFD) < 0 ? -1 : number;
    list_descriptors(inheritance);
    getrlimit(RLIMIT_NOFILE, &inheritance->descriptor_limit);
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) {
        inheritance->terminal = NEW(struct termios);
        tcgetattr(STDIN_FILENO, inheritance->terminal);
    }
}

void inheritance_free(struct inheritance *inheritance)
{
    ARRAY_FREE(&inheritance->descriptors);
    free(inheritance->terminal);
}

/* Does nothing if we are in the background, since the terminal then belongs to another job. */
void inheritance_restore_terminal(const struct inheritance *inheritance)
{
    if (inheritance->terminal && tcgetpgrp(STDIN_FILENO) == getpgrp())
        tcsetattr(STDIN_FILENO, TCSANOW, inheritance->terminal);
}
