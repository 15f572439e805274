/*
 * How Linux's ABIs differ, as data; sim/os/abi/tables.h has the forms. tests/unit/sim/test_linux_abi.c checks every
 * table against each cross toolchain's kernel headers. A constant with no table, such as a clock's number, is one that
 * has the host's value in every ABI, and that test has the list of those.
 */
#pragma once

#include "sim/os/abi/tables.h"
#include "sim/os/memory/space.h"
#include "sim/os/time/clock.h"

enum {
    CLOCK_TICKS_PER_SECOND = 100, /* USER_HZ, the unit of clock_t. */
    NANOSECONDS_PER_TICK = NANOSECONDS_PER_SECOND / CLOCK_TICKS_PER_SECOND,
};

struct abi {
    enum image_machine machine;
    const char *machine_names[2];     /* For uname: little-endian, then big-endian. */
    unsigned number_register;         /* It holds a system call's number. */
    unsigned first_argument_register; /* It also takes the result. */
    bool has_user_helpers;            /* ARM's page of routines; see program/arm_helpers.h. */
    bool is_named_by_platform;        /* For uname, the platform follows the machine's name, as in armv7l. */
    bool reports_cache_blocks;        /* The auxiliary vector gives the sizes of cache blocks. */
};

/* ---- Shared layouts. A time with 64 in its name has 64-bit members, and one without has words. ---- */

extern const struct guest_struct timespec_layout, timespec64_layout;
extern const struct guest_struct itimerspec_layout, itimerspec64_layout;
extern const struct guest_struct timeval_layout, rusage_layout;
extern const struct guest_struct int_layout;   /* An int. */
extern const struct guest_struct long_layout;  /* A word, which is an int64_t on the host. */
extern const struct guest_struct int64_layout; /* An int64_t. */
extern const struct guest_flags open_flags;

enum {
    /* Stands for O_LARGEFILE, which a 64-bit host defines as 0. The host's open ignores this bit. */
    OPEN_LARGE_FILE = 1 << 30,
};

/* Commands of fcntl that are newer than the host's headers may be. */
enum {
    LINUX_F_DUPFD_QUERY = 1027,
    LINUX_F_CREATED_QUERY = 1028,
};

extern const struct abi linux_abis[ABI_COUNT];

static inline const struct abi *linux_abi(const struct process *process)
{
    return &linux_abis[process->abi];
}
