/* poll and select, in all their forms. */
#include "sim/linux/files/poll.h"

#include <sys/select.h>
#include <sys/time.h>

#include "sim/linux/abi/abi.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/file/descriptors.h"
#include "support/base/alloc.h"

enum {
    NANOSECONDS_PER_MILLISECOND = 1000000,

    POLLFD_SIZE = 8,
    POLLFD_REVENTS_OFFSET = 6,
    SET_COUNT = 3,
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
    if (!timeout->layout || deadline == TIME_NEVER)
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
    signal_mask_during_call(thread, signal_words_join(&words));
    return 0;
}

/* Takes how many files are ready, each of which has been watched, and parks if that is none. */
static int64_t conclude(struct thread *thread, int64_t count, const struct argument *timeout, uint64_t deadline)
{
    bool is_over = wait_is_over(thread, deadline) && !signal_awaits_handler(thread);
    int64_t result = count != 0 || is_over ? count : wait_park(thread, deadline, WAIT_INTERRUPTS);
    if (result != -EPARKED)
        store_time_left(thread, timeout, deadline);
    return result;
}

static struct file *pollable_file(const struct thread *thread, int64_t number)
{
    struct file *file = descriptor_file(thread->process, number);
    return file && !(file->flags & O_PATH) ? file : NULL;
}

static unsigned poll_and_watch(struct thread *thread, struct file *file, unsigned wanted)
{
    file_watch(thread, file, wanted);
    return file_poll(thread, file, wanted);
}

static int64_t poll_entries(struct thread *thread, const struct argument *arg)
{
    int64_t count = 0;
    for (uint64_t i = 0, address = arg[0].value; i < (uint64_t)arg[1].value; i++, address += POLLFD_SIZE) {
        struct pollfd entry = { 0 };
        if (guest_read_struct(thread, address, arg[0].layout, &entry) < 0)
            return -EFAULT;
        struct file *file = pollable_file(thread, entry.fd);
        unsigned events = 0;
        if (file)
            events = poll_and_watch(thread, file, (uint16_t)entry.events);
        else if (entry.fd >= 0)
            events = POLLNVAL;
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

/* One word of each of select's three sets. */
struct set_words {
    uint64_t of[SET_COUNT];
};

/* Leaves only the bits of the files that are ready, and counts them. */
static int select_in_words(struct thread *thread, struct set_words *words, int64_t first, unsigned width)
{
    static const unsigned asked[SET_COUNT] = { POLLIN, POLLOUT, POLLPRI };
    static const unsigned answers[SET_COUNT] = { POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI };
    struct set_words given = *words;
    int count = 0;

    *words = (struct set_words){ 0 };
    for (unsigned position = 0; position < width; position++) {
        unsigned wanted = 0;
        for (unsigned set = 0; set < SET_COUNT; set++)
            wanted |= bit(given.of[set], position) ? asked[set] : 0;
        if (!wanted)
            continue;
        struct file *file = pollable_file(thread, first + position);
        if (!file)
            return -EBADF;
        unsigned events = poll_and_watch(thread, file, wanted);
        for (unsigned set = 0; set < SET_COUNT; set++) {
            bool is_ready = bit(given.of[set], position) && (events & answers[set]);
            words->of[set] |= (uint64_t)is_ready << position;
            count += is_ready;
        }
    }
    return count;
}

/* Reads or writes the word with this index in each set that the guest gave. */
static int exchange_words(struct thread *thread, const struct argument *sets, size_t index, struct set_words *words,
                          bool is_answer)
{
    int error = 0;
    for (unsigned set = 0; set < SET_COUNT && error == 0; set++) {
        uint64_t address = sets[set].value + index * word_size_of(thread);
        if (sets[set].value)
            error = is_answer ? guest_write_word(thread, address, words->of[set])
                              : guest_read_word(thread, address, &words->of[set]);
    }
    return error;
}

static int64_t select_files(struct thread *thread, const struct argument *arg, uint64_t deadline)
{
    /* Some programs pass their limit on descriptors, and sets of the usual size. */
    size_t limit = MIN((size_t)arg[0].value, MAX(FD_SETSIZE, descriptors_of(thread->process)->entries.count));
    size_t width = 8 * word_size_of(thread), word_count = align_up(limit, width) / width;
    struct set_words *words = alloc_zeroed(word_count + 1, sizeof *words);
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
    uint64_t deadline, mask = 0, mask_size = 0;
    if (arg[5].value && (guest_read_word(thread, arg[5].value, &mask) < 0 ||
                         guest_read_word(thread, arg[5].value + word_size_of(thread), &mask_size) < 0))
        return -EFAULT;
    int error = arg[0].value < 0 ? -EINVAL : poll_read_timeout(thread, &arg[4], &deadline);
    if (error == 0)
        error = poll_mask_signals(thread, mask, mask_size);
    return error != 0 ? error : select_files(thread, arg, deadline);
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

#define ARG_ENTRIES ARG_POINTER_TO(pollfd_layout), ARG_HEX
#define ARG_SETS    ARG_INT, ARG_POINTER, ARG_POINTER, ARG_POINTER

static const struct syscall rows[] = {
    SYSCALL(poll,            sys_ppoll,   ARG_ENTRIES, ARG_INT),
    SYSCALL(ppoll,           sys_ppoll,   ARG_ENTRIES, ARG_POINTER_TO(timespec_layout), ARG_POINTER, ARG_SIZE),
    SYSCALL(ppoll_time64,    sys_ppoll,   ARG_ENTRIES, ARG_POINTER_TO(timespec64_layout), ARG_POINTER, ARG_SIZE),
    SYSCALL(select,          sys_pselect, ARG_SETS, ARG_POINTER_TO(timeval_layout)),
    SYSCALL(_newselect,      sys_pselect, ARG_SETS, ARG_POINTER_TO(timeval_layout)),
    SYSCALL(pselect6,        sys_pselect, ARG_SETS, ARG_POINTER_TO(timespec_layout), ARG_POINTER),
    SYSCALL(pselect6_time64, sys_pselect, ARG_SETS, ARG_POINTER_TO(timespec64_layout), ARG_POINTER),
};
/* clang-format on */

const struct syscall_area poll_calls = { rows, COUNT(rows) };
