/*
 * Linux's signal numbers and sets. Everything else in sim has the host's, so each one that a guest passes or is shown
 * goes through here.
 */
#pragma once

#include "sim/os/abi/tables.h"

enum {
    LINUX_SIGCHLD = 17, /* Named because the rows of fork and vfork pass it. */
    LINUX_FIRST_REAL_TIME = 32,
    LINUX_LAST_SIGNAL = 64,
};

/*
 * A guest's signal set is an array of words. A 32-bit ABI uses `low` and `high`, and a 64-bit one uses `whole`. They
 * are kept apart because on a big-endian guest two 32-bit words are not laid out as one 64-bit number.
 */
struct signal_words {
    uint32_t low, high;
    uint64_t whole;
};

extern const struct guest_numbers linux_signals;
extern const struct guest_struct sigset_layout; /* A struct signal_words. */

/* A number that is no signal, such as 0, stays as it is. */
int signal_to_host(int guest);

/* A number that is no signal, such as 0, stays as it is. */
int signal_to_guest(int host);

uint64_t signal_set_to_host(uint64_t guest);
uint64_t signal_set_to_guest(uint64_t host);
uint64_t signal_words_to_host(const struct signal_words *words);
struct signal_words signal_words_to_guest(uint64_t host);
