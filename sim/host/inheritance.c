/* Records the signals, descriptors and terminal settings that sim was started with. */
#include "sim/host/inheritance.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/select.h>
#include <termios.h>
#include <unistd.h>

#include "support/base/alloc.h"
#include "support/base/bits.h"

enum {
    MOST_DESCRIPTORS_TRIED = 1 << 20, /* Linux's default for fs.nr_open. */
};

/* One that closes on exec cannot have been inherited, and so is our own. */
static void add_if_inherited(struct inheritance *inheritance, int number)
{
    if (number > STDERR_FILENO && fcntl(number, F_GETFD) == 0)
        *ARRAY_PUSH(&inheritance->descriptors) = number;
}

/*
 * Whether Linux's table of our descriptors has a place for this one. select refuses a closed descriptor within the
 * table, and ignores one past its end.
 */
static bool is_within_table(int number)
{
    fd_mask *set = alloc_zeroed(number / NFDBITS + 1, sizeof *set);

    set[number / NFDBITS] = (fd_mask)(1ul << number % NFDBITS);
    bool is_refused = select(number + 1, (fd_set *)set, NULL, NULL, &(struct timeval){ 0 }) < 0;
    free(set);
    return is_refused || fcntl(number, F_GETFD) >= 0;
}

/* For a chroot with no /proc. It stops at the end of the table, since the limit on descriptors may be a billion. */
static void try_each_descriptor(struct inheritance *inheritance)
{
    for (int number = 0; number < MOST_DESCRIPTORS_TRIED; number++) {
        if (is_power_of_two(number) && !is_within_table(number))
            return;
        add_if_inherited(inheritance, number);
    }
}

static void list_descriptors(struct inheritance *inheritance)
{
    DIR *listing = opendir("/proc/self/fd");
    if (!listing) {
        try_each_descriptor(inheritance);
        return;
    }

    for (const struct dirent *entry; (entry = readdir(listing));)
        add_if_inherited(inheritance, (int)strtol(entry->d_name, NULL, 10));
    closedir(listing);
}

int inheritance_keep_apart(int fd)
{
    if (fd < 0)
        return -1;

    int moved = fcntl(fd, F_DUPFD_CLOEXEC, STREAM_COUNT);
    close(fd);
    return moved;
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
