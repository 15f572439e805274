/* futex_waitv and its relatives, pidfds, and other processes' memory. A host's kernel may be too old for them. */
#include <linux/futex.h>
#include <poll.h>
#include <sys/uio.h>

#include "common.h"

enum {
    CALL_FUTEX_WAKE = 454,
    CALL_FUTEX_WAIT = 455,
    CALL_FUTEX_REQUEUE = 456,
    PRIVATE_WORD = FUTEX_32 | FUTEX_PRIVATE_FLAG,
    FOR_ONE_THREAD = O_EXCL, /* PIDFD_THREAD */
};

static uint32_t words[3];
static volatile pid_t waiter_id;

static struct futex_waitv entry_for(int index, uint32_t value)
{
    return (struct futex_waitv){ .val = value, .uaddr = (uintptr_t)&words[index], .flags = PRIVATE_WORD };
}

static void *wait_for_either(void *unused)
{
    struct futex_waitv entries[] = { entry_for(0, 0), entry_for(1, 0) };

    waiter_id = gettid();
    return (void *)syscall(SYS_futex_waitv, entries, 2, 0, NULL, 0);
}

static void check_futexes(void)
{
    struct futex_waitv stale[] = { entry_for(0, 0), entry_for(1, 5) }, move[] = { entry_for(1, 0), entry_for(2, 0) };
    int64_t past[2] = { 0, 1 };
    pthread_t waiter;
    void *index;

    CHECK_FAILS(syscall(SYS_futex_waitv, stale, 2, 0, NULL, 0), EAGAIN);
    CHECK_FAILS(syscall(SYS_futex_waitv, stale, 1, 0, past, CLOCK_MONOTONIC), ETIMEDOUT);
    CHECK_FAILS(syscall(SYS_futex_waitv, stale, 129, 0, NULL, 0), EINVAL);
    CHECK_FAILS(syscall(CALL_FUTEX_WAIT, words, 0L, 1L, PRIVATE_WORD, past, CLOCK_REALTIME), ETIMEDOUT);
    CHECK_FAILS(syscall(CALL_FUTEX_WAIT, words, 0L, 1L, 0, NULL, 0), EINVAL);

    pthread_create(&waiter, NULL, wait_for_either, NULL);
    while (!waiter_id)
        usleep(200);
    await_sleep(waiter_id);
    struct pollfd end = { syscall(SYS_pidfd_open, waiter_id, FOR_ONE_THREAD), POLLIN };
    CHECK(end.fd >= 0 && poll(&end, 1, 0) == 0 && syscall(SYS_pidfd_send_signal, end.fd, 0, NULL, 0) == 0);

    CHECK(syscall(CALL_FUTEX_REQUEUE, move, 0, 0, 1) == 1);
    CHECK(syscall(CALL_FUTEX_WAKE, &words[1], 1L, 1, PRIVATE_WORD) == 0);
    CHECK(syscall(CALL_FUTEX_WAKE, &words[2], 1L, 0, PRIVATE_WORD) == 0);
    CHECK(syscall(CALL_FUTEX_WAKE, &words[2], 1L, 1, PRIVATE_WORD) == 1);
    CHECK(poll(&end, 1, -1) == 1 && pthread_join(waiter, &index) == 0 && index == (void *)1);
    CHECK(syscall(SYS_futex, &words[0], FUTEX_WAKE_PRIVATE, 1) == 0);
}

static void check_reaching_into_a_child(void)
{
    static char text[] = "parent";
    char copy[sizeof text] = "";
    int ends[2];

    pid_t child = CHILD(strcpy(text, "child"), pipe(ends), dup2(ends[1], 50), read(ends[0], copy, 1),
                        CHECK(strcmp(text, "CHild") == 0));
    await_sleep(child);
    struct iovec halves[] = { { copy, 2 }, { copy + 2, 4 } }, remote[] = { { text, 5 }, { NULL, 1 } };
    CHECK(process_vm_readv(child, halves, 2, remote, 2, 0) == 5 && strcmp(copy, "child") == 0);
    CHECK(process_vm_writev(child, &(struct iovec){ "CH", 2 }, 1, remote, 1, 0) == 2);
    CHECK_FAILS(process_vm_readv(child, halves, 2, remote + 1, 1, 0), EFAULT);

    int taken = syscall(SYS_pidfd_getfd, syscall(SYS_pidfd_open, child, 0), 50, 0);
    CHECK(write(taken, "x", 1) == 1 && end_of(child) == 0);
}

static void check_newer(void)
{
    check_futexes();
    check_reaching_into_a_child();
}
