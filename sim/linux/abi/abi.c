/* The four ABIs, and the layouts and flags that several subjects use. */
#include "sim/linux/abi/abi.h"

#include <fcntl.h>
#include <sys/time.h>

const struct abi linux_abis[ABI_COUNT] = {
    [ABI_ARM] = {
        .machine = IMAGE_ARM,
        .machine_names = { "arm", "arm" },
        .is_named_by_platform = true,
        .number_register = 7,
        .first_argument_register = 0,
        .has_user_helpers = true,
    },
    [ABI_AARCH64] = {
        .machine = IMAGE_AARCH64,
        .machine_names = { "aarch64", "aarch64_be" },
        .number_register = 8,
        .first_argument_register = 0,
    },
    [ABI_PPC] = {
        .machine = IMAGE_PPC,
        .machine_names = { "ppcle", "ppc" },
        .number_register = 0,
        .first_argument_register = 3,
        .reports_cache_blocks = true,
    },
    [ABI_PPC64] = {
        .machine = IMAGE_PPC64,
        .machine_names = { "ppc64le", "ppc64" },
        .number_register = 0,
        .first_argument_register = 3,
        .reports_cache_blocks = true,
    },
};

/* clang-format off */
static const struct guest_field timespec_fields[] = {
    FIELD(struct timespec, tv_sec,  WORD(0)),
    FIELD(struct timespec, tv_nsec, WORD(1)),
};
const struct guest_struct timespec_layout = {
    "linux/time_types.h", { EVERYWHERE("struct __kernel_old_timespec") }, { BY_WORD_SIZE(8, 16) },
    ROWS(timespec_fields),
};

/*
 * The tv_nsec of a 64-bit time on a 32-bit ABI. Its upper half is padding, which the C library need not clear, so only
 * 32 bits are copied to the host's member.
 */
#define NANOSECONDS_64(type, member, offset) \
    { #member, offsetof(type, member), sizeof(int32_t), true, { AT(offset, 8) } }

static const struct guest_field timespec64_fields[] = {
    FIELD(struct timespec, tv_sec, AT(0, 8)),
    NANOSECONDS_64(struct timespec, tv_nsec, 8),
};
const struct guest_struct timespec64_layout = {
    "linux/time_types.h", { EVERYWHERE("struct __kernel_timespec") }, { EVERYWHERE(16) }, ROWS(timespec64_fields),
};

static const struct guest_field itimerspec_fields[] = {
    FIELD(struct itimerspec, it_interval.tv_sec,  WORD(0)),
    FIELD(struct itimerspec, it_interval.tv_nsec, WORD(1)),
    FIELD(struct itimerspec, it_value.tv_sec,     WORD(2)),
    FIELD(struct itimerspec, it_value.tv_nsec,    WORD(3)),
};
const struct guest_struct itimerspec_layout = {
    "linux/time.h", { EVERYWHERE("struct itimerspec") }, { BY_WORD_SIZE(16, 32) }, ROWS(itimerspec_fields),
};

static const struct guest_field itimerspec64_fields[] = {
    FIELD(struct itimerspec, it_interval.tv_sec, AT(0, 8)),
    NANOSECONDS_64(struct itimerspec, it_interval.tv_nsec, 8),
    FIELD(struct itimerspec, it_value.tv_sec, AT(16, 8)),
    NANOSECONDS_64(struct itimerspec, it_value.tv_nsec, 24),
};
const struct guest_struct itimerspec64_layout = {
    "linux/time_types.h", { EVERYWHERE("struct __kernel_itimerspec") }, { EVERYWHERE(32) }, ROWS(itimerspec64_fields),
};

static const struct guest_field timeval_fields[] = {
    FIELD(struct timeval, tv_sec,  WORD(0)),
    FIELD(struct timeval, tv_usec, WORD(1)),
};
const struct guest_struct timeval_layout = {
    "linux/time_types.h", { EVERYWHERE("struct __kernel_old_timeval") }, { BY_WORD_SIZE(8, 16) },
    ROWS(timeval_fields),
};

static const struct guest_field rusage_fields[] = {
    FIELD(struct rusage, ru_utime.tv_sec,  WORD(0)),
    FIELD(struct rusage, ru_utime.tv_usec, WORD(1)),
    FIELD(struct rusage, ru_stime.tv_sec,  WORD(2)),
    FIELD(struct rusage, ru_stime.tv_usec, WORD(3)),
    FIELD(struct rusage, ru_maxrss,        WORD(4)),
    FIELD(struct rusage, ru_minflt,        WORD(8)),
    FIELD(struct rusage, ru_majflt,        WORD(9)),
    FIELD(struct rusage, ru_inblock,       WORD(11)),
    FIELD(struct rusage, ru_oublock,       WORD(12)),
    FIELD(struct rusage, ru_nvcsw,         WORD(16)),
    FIELD(struct rusage, ru_nivcsw,        WORD(17)),
};
const struct guest_struct rusage_layout = {
    "linux/resource.h", { EVERYWHERE("struct rusage") }, { BY_WORD_SIZE(72, 144) }, ROWS(rusage_fields),
};

/* A lone integer is a structure with one nameless member. Columns: name, host offset, host size, is signed, places. */
static const struct guest_field int_field[] =   { { NULL, 0, sizeof(int),     true, { AT(0, 4) } } };
static const struct guest_field long_field[] =  { { NULL, 0, sizeof(int64_t), true, { WORD(0) } } };
static const struct guest_field int64_field[] = { { NULL, 0, sizeof(int64_t), true, { AT(0, 8) } } };
const struct guest_struct int_layout =   { .sizes = { EVERYWHERE(4) },      ROWS(int_field) };
const struct guest_struct long_layout =  { .sizes = { BY_WORD_SIZE(4, 8) }, ROWS(long_field) };
const struct guest_struct int64_layout = { .sizes = { EVERYWHERE(8) },      ROWS(int64_field) };

static const struct guest_flag open_flag_rows[] = {
    FLAG(O_WRONLY,    EVERYWHERE(01)),
    FLAG(O_RDWR,      EVERYWHERE(02)),
    FLAG(O_CREAT,     EVERYWHERE(0100)),
    FLAG(O_EXCL,      EVERYWHERE(0200)),
    FLAG(O_NOCTTY,    EVERYWHERE(0400)),
    FLAG(O_TRUNC,     EVERYWHERE(01000)),
    FLAG(O_APPEND,    EVERYWHERE(02000)),
    FLAG(O_NONBLOCK,  EVERYWHERE(04000)),
    FLAG(O_DSYNC,     EVERYWHERE(010000)),
    FLAG(FASYNC,      EVERYWHERE(020000)),
    FLAG(O_DIRECTORY, EVERYWHERE(040000)),
    FLAG(O_NOFOLLOW,  EVERYWHERE(0100000)),
    FLAG(O_DIRECT,    BY_FAMILY(0200000, 0400000)),
    { "O_LARGEFILE", OPEN_LARGE_FILE, { BY_FAMILY(0400000, 0200000) }, NULL },
    FLAG(O_NOATIME,   EVERYWHERE(01000000)),
    FLAG(O_CLOEXEC,   EVERYWHERE(02000000)),
    FLAG(O_SYNC,      EVERYWHERE(04010000)),
    FLAG(O_PATH,      EVERYWHERE(010000000)),
    FLAG(O_TMPFILE,   EVERYWHERE(020040000)),
};
const struct guest_flags open_flags = { "asm/fcntl.h", ROWS(open_flag_rows) };
/* clang-format on */
