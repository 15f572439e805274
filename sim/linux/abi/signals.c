/* The table of standard signals, which is the same in every ABI. Real-time signals keep their order. */
#include "sim/linux/abi/signals.h"

#include "sim/posix/base/signal_state.h"

_Static_assert((int)LINUX_LAST_SIGNAL == SIGNAL_COUNT && (int)LINUX_FIRST_REAL_TIME == SIGNAL_FIRST_REAL_TIME,
               "real-time signals, and numbers that are no signal, cross the boundary as they are");

/* clang-format off */
static const struct guest_number rows[] = {
    NUMBER(SIGHUP,    1),
    NUMBER(SIGINT,    2),
    NUMBER(SIGQUIT,   3),
    NUMBER(SIGILL,    4),
    NUMBER(SIGTRAP,   5),
    NUMBER(SIGABRT,   6),
    NUMBER(SIGBUS,    7),
    NUMBER(SIGFPE,    8),
    NUMBER(SIGKILL,   9),
    NUMBER(SIGUSR1,   10),
    NUMBER(SIGSEGV,   11),
    NUMBER(SIGUSR2,   12),
    NUMBER(SIGPIPE,   13),
    NUMBER(SIGALRM,   14),
    NUMBER(SIGTERM,   15),
    NUMBER(SIGSTKFLT, 16),
    NUMBER(SIGCHLD,   LINUX_SIGCHLD),
    NUMBER(SIGCONT,   18),
    NUMBER(SIGSTOP,   19),
    NUMBER(SIGTSTP,   20),
    NUMBER(SIGTTIN,   21),
    NUMBER(SIGTTOU,   22),
    NUMBER(SIGURG,    23),
    NUMBER(SIGXCPU,   24),
    NUMBER(SIGXFSZ,   25),
    NUMBER(SIGVTALRM, 26),
    NUMBER(SIGPROF,   27),
    NUMBER(SIGWINCH,  28),
    NUMBER(SIGIO,     29),
    NUMBER(SIGPWR,    30),
    NUMBER(SIGSYS,    31),
};

static const struct guest_field sigset_fields[] = {
    /* {offset, bytes} on                           arm     aarch64 ppc     ppc64 */
    FIELD_NAMED("low",  struct signal_words, low,   {0, 4}, {0, 0}, {0, 4}, {0, 0}),
    FIELD_NAMED("high", struct signal_words, high,  {4, 4}, {0, 0}, {4, 4}, {0, 0}),
    FIELD_NAMED("set",  struct signal_words, whole, {0, 0}, {0, 8}, {0, 0}, {0, 8}),
};
const struct guest_struct sigset_layout = { .sizes = { EVERYWHERE(8) }, ROWS(sigset_fields) };
/* clang-format on */

const struct guest_numbers linux_signals = { "asm/signal.h", ROWS(rows) };

int signal_to_host(int guest)
{
    const struct guest_number *row = number_find_by_guest(&linux_signals, guest);

    return row ? row->host : guest;
}

int signal_to_guest(int host)
{
    const struct guest_number *row = number_find_by_host(&linux_signals, host);

    return row ? row->guest : host;
}

/*
 * Translates a set of signals from the guest's numbers to the host's, or back. Programs change their masks often, so
 * the loop is unrolled: the compiler then emits nothing for a signal that has the same number on both sides.
 */
static inline uint64_t translate_set(uint64_t set, bool is_to_host)
{
    uint64_t unchanged = set, changed = 0;

#pragma GCC unroll 32
    for (size_t i = 0; i < COUNT(rows); i++) {
        uint64_t from = signal_bit(is_to_host ? rows[i].guest : rows[i].host);
        uint64_t to = signal_bit(is_to_host ? rows[i].host : rows[i].guest);
        if (from != to) {
            unchanged &= ~from;
            changed |= set & from ? to : 0;
        }
    }
    return unchanged | changed;
}

uint64_t signal_set_to_host(uint64_t guest)
{
    return translate_set(guest, true);
}

uint64_t signal_set_to_guest(uint64_t host)
{
    return translate_set(host, false);
}

uint64_t signal_words_to_host(const struct signal_words *words)
{
    /* The members that the ABI does not use must be 0, so that all three can be merged. */
    return signal_set_to_host(words->whole | (uint64_t)words->high << 32 | words->low);
}

struct signal_words signal_words_to_guest(uint64_t host)
{
    uint64_t set = signal_set_to_guest(host);

    return (struct signal_words){ .low = (uint32_t)set, .high = set >> 32, .whole = set };
}
