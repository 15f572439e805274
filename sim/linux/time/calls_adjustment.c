/* adjtimex and its like. A guest may only read the state, which is that of a clock that nothing steers. */
#include <sys/timex.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/syscall/row.h"
#include "sim/linux/time/clock_ids.h"
#include "sim/os/abi/marshal.h"

/* What Linux starts with. */
enum {
    UNKNOWN_ERROR = 16000000, /* In microseconds. */
    TIME_CONSTANT = 2,
    TOLERANCE = 500 << 16, /* In parts per million, with 16 bits of fraction. */
};

static int64_t sys_clock_adjtime(struct thread *thread, const struct argument *arg)
{
    unsigned modes = ((const struct timex *)arg[1].data)->modes;
    struct clock clock;

    if (clock_identify(thread, arg[0].value, &clock) < 0)
        return -EINVAL;
    if (arg[0].value != CLOCK_REALTIME)
        return -EOPNOTSUPP;
    if (modes != 0 && modes != ADJ_OFFSET_SS_READ)
        return -EPERM;

    struct timespec now = clock_tell_date(kernel_of(thread));
    struct timex state = {
        .modes = modes,
        .maxerror = UNKNOWN_ERROR,
        .esterror = UNKNOWN_ERROR,
        .status = STA_UNSYNC,
        .constant = TIME_CONSTANT,
        .precision = 1,
        .tolerance = TOLERANCE,
        .time = { now.tv_sec, now.tv_nsec / NANOSECONDS_PER_MICROSECOND },
        .tick = MICROSECONDS_PER_SECOND / CLOCK_TICKS_PER_SECOND,
    };
    return guest_write_struct(thread, arg[1].value, arg[1].layout, &state) < 0 ? -EFAULT : TIME_ERROR;
}

/* clang-format off */
/* The members that are not always 0. PLACE takes the index of a word, or of a 64-bit member. */
#define TIMEX_FIELDS(PLACE, ...) \
    FIELD(struct timex, modes,        AT(0, 4)), \
    FIELD(struct timex, maxerror,     PLACE(3)), \
    FIELD(struct timex, esterror,     PLACE(4)), \
    FIELD(struct timex, status,       __VA_ARGS__), \
    FIELD(struct timex, constant,     PLACE(6)), \
    FIELD(struct timex, precision,    PLACE(7)), \
    FIELD(struct timex, tolerance,    PLACE(8)), \
    FIELD(struct timex, time.tv_sec,  PLACE(9)), \
    FIELD(struct timex, time.tv_usec, PLACE(10)), \
    FIELD(struct timex, tick,         PLACE(11))
#define WIDE(index) AT(8 * (index), 8)

static const struct guest_field timex_fields[] = { TIMEX_FIELDS(WORD, {20, 4}, {40, 4}, {20, 4}, {40, 4}) };
static const struct guest_struct timex_layout = {
    "linux/timex.h", { EVERYWHERE("struct timex") }, { BY_WORD_SIZE(128, 208) }, ROWS(timex_fields),
};

static const struct guest_field timex64_fields[] = { TIMEX_FIELDS(WIDE, AT(40, 4)) };
static const struct guest_struct timex64_layout = {
    "linux/timex.h", { EVERYWHERE("struct __kernel_timex") }, { EVERYWHERE(208) }, ROWS(timex64_fields),
};

static const struct syscall rows[] = {
    SYSCALL(adjtimex,        sys_clock_adjtime, IMPLIED(clockid, CLOCK_REALTIME), IN(buf, timex_layout)),
    SYSCALL(clock_adjtime,   sys_clock_adjtime, INT(clockid), IN(buf, timex_layout)),
    SYSCALL(clock_adjtime64, sys_clock_adjtime, INT(clockid), IN(buf, timex64_layout)),
};
/* clang-format on */

const struct syscall_table adjustment_calls = { ROWS(rows) };
