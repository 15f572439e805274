#include "sim/linux/abi/abi.h"

#include <assert.h>
#include <fcntl.h>
#include <sys/time.h>
#include <time.h>

static const struct abi abis[ABI_COUNT] = {
    {
        .id = ABI_ARM,
        .machine = IMAGE_ARM,
        .machine_names = { "arm", "arm" },
        .is_named_by_platform = true,
        .number_register = 7,
        .first_argument_register = 0,
        .space_size = 1ULL << 32,
        .stack_top = 0xbf000000,
        .pie_base = 0x400000,
        .has_user_helpers = true,
    },
    {
        .id = ABI_AARCH64,
        .machine = IMAGE_AARCH64,
        .machine_names = { "aarch64", "aarch64_be" },
        .number_register = 8,
        .first_argument_register = 0,
        .space_size = 1ULL << 37,
        .stack_top = 1ULL << 37,
        .pie_base = 1ULL << 32,
    },
    {
        .id = ABI_PPC,
        .machine = IMAGE_PPC,
        .machine_names = { "ppcle", "ppc" },
        .number_register = 0,
        .first_argument_register = 3,
        .space_size = 1ULL << 32,
        .stack_top = 0xc0000000,
        .pie_base = 0x400000,
        .reports_cache_blocks = true,
    },
    {
        .id = ABI_PPC64,
        .machine = IMAGE_PPC64,
        .machine_names = { "ppc64le", "ppc64" },
        .number_register = 0,
        .first_argument_register = 3,
        .space_size = 1ULL << 37,
        .stack_top = 1ULL << 37,
        .pie_base = 1ULL << 32,
        .reports_cache_blocks = true,
    },
};

const struct abi *abi_of(enum image_machine machine)
{
    const struct abi *abi = abis;
    while (abi->machine != machine) {
        abi++;
        assert(abi < abis + ABI_COUNT);
    }
    return abi;
}

bool flag_is_set(const struct abi *abi, const struct guest_flag *flag, uint32_t guest)
{
    const struct guest_flag *mask = flag->field ? flag->field : flag;
    return (guest & mask->guest[abi->id]) == flag->guest[abi->id];
}

uint32_t flags_to_host(const struct abi *abi, const struct guest_flags *table, uint32_t guest)
{
    uint32_t host = 0;
    for (const struct guest_flag *flag = table->flags; flag < table->flags + table->count; flag++)
        if (flag_is_set(abi, flag, guest))
            host |= flag->host;
    return host;
}

uint32_t flags_to_guest(const struct abi *abi, const struct guest_flags *table, uint32_t host)
{
    uint32_t guest = 0;
    for (const struct guest_flag *flag = table->flags; flag < table->flags + table->count; flag++) {
        const struct guest_flag *mask = flag->field ? flag->field : flag;
        if (mask->host != 0 && (host & mask->host) == flag->host)
            guest |= flag->guest[abi->id];
    }
    return guest;
}

uint64_t signal_words_join(const struct signal_words *words)
{
    return words->whole | (uint64_t)words->high << 32 | words->low;
}

struct signal_words signal_words_split(uint64_t set)
{
    return (struct signal_words){ .low = (uint32_t)set, .high = set >> 32, .whole = set };
}

/* clang-format off */
static const struct guest_field timespec_fields[] = {
    FIELD(struct timespec, tv_sec,  WORD(0)),
    FIELD(struct timespec, tv_nsec, WORD(1)),
};
const struct guest_struct timespec_layout = {
    "linux/time_types.h", { EVERYWHERE("struct __kernel_old_timespec") }, { BY_WORD_SIZE(8, 16) },
    FIELDS(timespec_fields),
};

/* For the 64-bit times of 32-bit ABIs. Half of tv_nsec is padding, which the C library need not clear. */
#define NANOSECONDS_64(type, member, offset) \
    { #member, offsetof(type, member), sizeof(int32_t), true, { AT(offset, 8) } }

static const struct guest_field timespec64_fields[] = {
    FIELD(struct timespec, tv_sec, AT(0, 8)),
    NANOSECONDS_64(struct timespec, tv_nsec, 8),
};
const struct guest_struct timespec64_layout = {
    "linux/time_types.h", { EVERYWHERE("struct __kernel_timespec") }, { EVERYWHERE(16) }, FIELDS(timespec64_fields),
};

static const struct guest_field itimerspec_fields[] = {
    FIELD(struct itimerspec, it_interval.tv_sec,  WORD(0)),
    FIELD(struct itimerspec, it_interval.tv_nsec, WORD(1)),
    FIELD(struct itimerspec, it_value.tv_sec,     WORD(2)),
    FIELD(struct itimerspec, it_value.tv_nsec,    WORD(3)),
};
const struct guest_struct itimerspec_layout = {
    "linux/time.h", { EVERYWHERE("struct itimerspec") }, { BY_WORD_SIZE(16, 32) }, FIELDS(itimerspec_fields),
};

static const struct guest_field itimerspec64_fields[] = {
    FIELD(struct itimerspec, it_interval.tv_sec, AT(0, 8)),
    NANOSECONDS_64(struct itimerspec, it_interval.tv_nsec, 8),
    FIELD(struct itimerspec, it_value.tv_sec, AT(16, 8)),
    NANOSECONDS_64(struct itimerspec, it_value.tv_nsec, 24),
};
const struct guest_struct itimerspec64_layout = {
    "linux/time_types.h", { EVERYWHERE("struct __kernel_itimerspec") }, { EVERYWHERE(32) }, FIELDS(itimerspec64_fields),
};

static const struct guest_field timeval_fields[] = {
    FIELD(struct timeval, tv_sec,  WORD(0)),
    FIELD(struct timeval, tv_usec, WORD(1)),
};
const struct guest_struct timeval_layout = {
    "linux/time_types.h", { EVERYWHERE("struct __kernel_old_timeval") }, { BY_WORD_SIZE(8, 16) },
    FIELDS(timeval_fields),
};

static const struct guest_field sigset_fields[] = {
    /* {offset, bytes} on                           arm     aarch64 ppc     ppc64 */
    FIELD_NAMED("low",  struct signal_words, low,   {0, 4}, {0, 0}, {0, 4}, {0, 0}),
    FIELD_NAMED("high", struct signal_words, high,  {4, 4}, {0, 0}, {4, 4}, {0, 0}),
    FIELD_NAMED("set",  struct signal_words, whole, {0, 0}, {0, 8}, {0, 0}, {0, 8}),
};
const struct guest_struct sigset_layout = { NULL, { NULL }, { EVERYWHERE(8) }, FIELDS(sigset_fields) };

static const struct guest_field int_field[] =   { { NULL, 0, sizeof(int),     true, { AT(0, 4) } } };
static const struct guest_field long_field[] =  { { NULL, 0, sizeof(int64_t), true, { WORD(0) } } };
static const struct guest_field int64_field[] = { { NULL, 0, sizeof(int64_t), true, { AT(0, 8) } } };
const struct guest_struct int_layout =   { NULL, { NULL }, { EVERYWHERE(4) },      FIELDS(int_field) };
const struct guest_struct long_layout =  { NULL, { NULL }, { BY_WORD_SIZE(4, 8) }, FIELDS(long_field) };
const struct guest_struct int64_layout = { NULL, { NULL }, { EVERYWHERE(8) },      FIELDS(int64_field) };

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
const struct guest_flags open_flags = { "asm/fcntl.h", FIELDS(open_flag_rows) };
/* clang-format on */
