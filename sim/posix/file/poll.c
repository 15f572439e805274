/* Examines descriptors for poll and select. */
#include "sim/posix/file/poll.h"

#include "sim/os/sched/wait.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/signal/send.h"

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

unsigned poll_descriptor(struct thread *thread, int number, unsigned wanted)
{
    struct file *file = pollable_file(thread, number);

    if (file)
        return poll_and_watch(thread, file, wanted);
    return number >= 0 ? POLLNVAL : 0;
}

int select_in_words(struct thread *thread, struct select_words *words, int64_t first, unsigned width)
{
    /* For each of select's sets: the event to ask poll for, and the events that make a descriptor ready. */
    static const unsigned asked[SELECT_SET_COUNT] = { POLLIN, POLLOUT, POLLPRI };
    static const unsigned answers[SELECT_SET_COUNT] = { POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI };
    struct select_words given = *words;
    int count = 0;

    *words = (struct select_words){ 0 };
    for (unsigned position = 0; position < width; position++) {
        unsigned wanted = 0;
        for (unsigned set = 0; set < SELECT_SET_COUNT; set++)
            wanted |= bit(given.of[set], position) ? asked[set] : 0;
        if (!wanted)
            continue;
        struct file *file = pollable_file(thread, first + position);
        if (!file)
            return -EBADF;
        unsigned events = poll_and_watch(thread, file, wanted);
        for (unsigned set = 0; set < SELECT_SET_COUNT; set++) {
            bool is_ready = bit(given.of[set], position) && (events & answers[set]);
            words->of[set] |= (uint64_t)is_ready << position;
            count += is_ready;
        }
    }
    return count;
}

int64_t poll_conclude(struct thread *thread, int64_t count, uint64_t deadline)
{
    /* A signal that is due gives EINTR even when the time is up, and wait_park sees to that. */
    bool is_over = wait_is_over(thread, deadline) && !signal_awaits_handler(thread);

    return count != 0 || is_over ? count : wait_park(thread, deadline, WAIT_INTERRUPTS);
}
