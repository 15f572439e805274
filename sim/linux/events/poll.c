/* poll and select, in all their forms. */
#include "sim/linux/events/poll.h"

#include <sys/personality.h>
#include <sys/select.h>
#include <sys/time.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/state.h"
#include "sim/linux/syscall/results.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/sched/wait.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/file/poll.h"
#include "sim/posix/signal/deliver.h"
#include "support/base/alloc.h"

enum {
    POLLFD_SIZE = 8,
    POLLFD_REVENTS_OFFSET = 6,
    SELECT_ARGUMENT_COUNT = 5,
};

union timeout {
    struct timespec nanoseconds;
    struct timeval microseconds;
};

static int read_duration(struct thread *thread, const struct argument *timeout, uint64_t *duration)
{
    union timeout given = { 0 };
    if (guest_read_struct(thread, timeout->value, timeout->layout, &given) < 0)
        return -EFAULT;
    if (timeout->layout != &timeval_layout)
        return timespec_to_nanoseconds(&given.nanoseconds, duration);

    /* select accepts a million microseconds or more, and carries them into the seconds. */
    struct timeval time = given.microseconds;
    struct timespec normal = { .tv_nsec = time.tv_usec % MICROSECONDS_PER_SECOND * NANOSECONDS_PER_MICROSECOND };
    if (__builtin_add_overflow(time.tv_sec, time.tv_usec / MICROSECONDS_PER_SECOND, &normal.tv_sec))
        return -EINVAL;
    return timespec_to_nanoseconds(&normal, duration);
}

int poll_read_timeout(struct thread *thread, const struct argument *timeout, uint64_t *deadline)
{
    uint64_t duration = TIME_NEVER;
    if (!timeout->layout && timeout->value >= 0)
        duration = timeout->value * NANOSECONDS_PER_MILLISECOND;
    int error = timeout->layout && timeout->value ? read_duration(thread, timeout, &duration) : 0;
    *deadline = wait_deadline(thread, duration);
    return error;
}

static void store_time_left(struct thread *thread, const struct argument *timeout, uint64_t deadline)
{
    if (!timeout->layout || deadline == TIME_NEVER || (linux_process(thread->process)->personality & STICKY_TIMEOUTS))
        return;
    struct timespec left = timespec_from_nanoseconds(deadline - MIN(deadline, clock_uptime(kernel_of(thread))));
    union timeout time = { .nanoseconds = left };
    if (timeout->layout == &timeval_layout)
        time.microseconds = (struct timeval){ left.tv_sec, left.tv_nsec / NANOSECONDS_PER_MICROSECOND };
    guest_write_struct(thread, timeout->value, timeout->layout, &time);
}

int poll_mask_signals(struct thread *thread, uint64_t address, uint64_t size)
{
    struct signal_words words = { 0 };
    if (address == 0)
        return 0;
    if (size != guest_struct_size(thread, &sigset_layout))
        return -EINVAL;
    if (guest_read_struct(thread, address, &sigset_layout, &words) < 0)
        return -EFAULT;
    signal_mask_during_call(thread, signal_words_to_host(&words));
    return 0;
}

int poll_mask_signals_by_pair(struct thread *thread, uint64_t pair)
{
    uint64_t address = 0, size = 0;
    if (pair && (guest_read_word(thread, pair, &address) < 0 ||
                 guest_read_word(thread, pair + word_size_of(thread), &size) < 0))
        return -EFAULT;
    return poll_mask_signals(thread, address, size);
}

/* As poll_conclude. Linux also tells the guest how much of its timeout is left. */
static int64_t conclude(struct thread *thread, int64_t count, const struct argument *timeout, uint64_t deadline)
{
    int64_t result = poll_conclude(thread, count, deadline);
    if (result != -EPARKED)
        store_time_left(thread, timeout, deadline);
    return result;
}

static int64_t poll_entries(struct thread *thread, const struct argument *arg)
{
    int64_t count = 0;
    for (uint64_t i = 0, address = arg[0].value; i < (uint64_t)arg[1].value; i++, address += POLLFD_SIZE) {
        struct pollfd entry = { 0 };
        if (guest_read_struct(thread, address, arg[0].layout, &entry) < 0)
            return -EFAULT;
        unsigned events = poll_descriptor(thread, entry.fd, (uint16_t)entry.events);
        if (guest_write_uint(thread, address + POLLFD_REVENTS_OFFSET, sizeof entry.revents, events) < 0)
            return -EFAULT;
        count += events != 0;
    }
    return count;
}

static int64_t sys_ppoll(struct thread *thread, const struct argument *arg)
{
    uint64_t deadline;
    if ((rlim_t)arg[1].value > limits_of(thread->process)[RLIMIT_NOFILE].rlim_cur)
        return -EINVAL;

    int error = poll_read_timeout(thread, &arg[2], &deadline);
    if (error == 0)
        error = poll_mask_signals(thread, arg[3].value, arg[4].value);
    return error < 0 ? error : conclude(thread, poll_entries(thread, arg), &arg[2], deadline);
}

/* Reads the word with this index from each set that the guest gave, or with `is_answer` writes it back. */
static int exchange_words(struct thread *thread, const struct argument *sets, size_t index, struct select_words *words,
                          bool is_answer)
{
    int error = 0;
    for (unsigned set = 0; set < SELECT_SET_COUNT && error == 0; set++) {
        uint64_t address = sets[set].value + index * word_size_of(thread);
        if (sets[set].value)
            error = is_answer ? guest_write_word(thread, address, words->of[set])
                              : guest_read_word(thread, address, &words->of[set]);
    }
    return error;
}

static int64_t select_files(struct thread *thread, const struct argument *arg, uint64_t deadline)
{
    /*
     * Some programs pass their limit on descriptors as nfds, with sets of only FD_SETSIZE bits. So nfds is cut to
     * FD_SETSIZE, or to the size of the table of descriptors if that is larger.
     */
    size_t limit = MIN((size_t)arg[0].value, MAX(FD_SETSIZE, descriptors_of(thread->process)->entries.count));
    size_t width = 8 * word_size_of(thread), word_count = align_up(limit, width) / width;
    struct select_words *words = alloc_zeroed(word_count + 1, sizeof *words);
    int64_t result = 0;

    for (size_t i = 0; i < word_count && result >= 0; i++) {
        int count = exchange_words(thread, &arg[1], i, &words[i], false);
        if (count == 0)
            count = select_in_words(thread, &words[i], (int64_t)(i * width), MIN(width, limit - i * width));
        result = count < 0 ? count : result + count;
    }
    result = conclude(thread, result, &arg[4], deadline);
    for (size_t i = 0; i < word_count && result >= 0; i++)
        if (exchange_words(thread, &arg[1], i, &words[i], true) < 0)
            result = -EFAULT;
    free(words);
    return result;
}

/* The last argument, if there is one, points to the address and the size of a signal set. */
static int64_t sys_pselect(struct thread *thread, const struct argument *arg)
{
    uint64_t deadline;
    int error = arg[0].value < 0 ? -EINVAL : poll_read_timeout(thread, &arg[4], &deadline);
    if (error == 0)
        error = poll_mask_signals_by_pair(thread, arg[5].value);
    return error != 0 ? error : select_files(thread, arg, deadline);
}

/* The old select has its five arguments in memory. */
static int64_t sys_old_select(struct thread *thread, const struct argument *arg)
{
    uint64_t words[CALL_MAX_PARAMETERS] = { 0 };

    for (uint64_t i = 0; i < SELECT_ARGUMENT_COUNT; i++)
        if (guest_read_word(thread, arg[0].value + i * word_size_of(thread), &words[i]) < 0)
            return -EFAULT;
    return syscall_redirect(thread, CALL__newselect, words);
}

/* clang-format off */
static const struct guest_field pollfd_fields[] = {
    FIELD(struct pollfd, fd,      AT(0, 4)),
    FIELD(struct pollfd, events,  AT(4, 2)),
    FIELD(struct pollfd, revents, AT(POLLFD_REVENTS_OFFSET, 2)),
};
static const struct guest_struct pollfd_layout = {
    "asm/poll.h", { EVERYWHERE("struct pollfd") }, { EVERYWHERE(POLLFD_SIZE) }, ROWS(pollfd_fields),
};

static const struct syscall rows[] = {
    SYSCALL(poll,            sys_ppoll,   POINTER_TO(fds, pollfd_layout), HEX(nfds), INT(timeout)),
    SYSCALL(ppoll,           sys_ppoll,   POINTER_TO(fds, pollfd_layout), HEX(nfds),
                                          POINTER_TO(timeout, timespec_layout), POINTER(sigmask), SIZE(sigsetsize)),
    SYSCALL(ppoll_time64,    sys_ppoll,   POINTER_TO(fds, pollfd_layout), HEX(nfds),
                                          POINTER_TO(timeout, timespec64_layout), POINTER(sigmask), SIZE(sigsetsize)),
    SYSCALL(_newselect,      sys_pselect, INT(nfds), POINTER(readfds), POINTER(writefds), POINTER(exceptfds),
                                          POINTER_TO(timeout, timeval_layout)),
    SYSCALL(pselect6,        sys_pselect, INT(nfds), POINTER(readfds), POINTER(writefds), POINTER(exceptfds),
                                          POINTER_TO(timeout, timespec_layout), POINTER(sigmask)),
    SYSCALL(pselect6_time64, sys_pselect, INT(nfds), POINTER(readfds), POINTER(writefds), POINTER(exceptfds),
                                          POINTER_TO(timeout, timespec64_layout), POINTER(sigmask)),

    SYSCALL_ON(ON_PPC,   select, sys_old_select, POINTER(args)),
    SYSCALL_ON(ON_PPC64, select, sys_absent,     POINTER(args)),
};
/* clang-format on */

const struct syscall_table poll_calls = { ROWS(rows) };
