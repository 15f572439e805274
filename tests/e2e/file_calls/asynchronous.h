/* io_submit(2) and its kin, and aio(7). */
#pragma once

#include "sigio.h"

#include <aio.h>
#include <linux/aio_abi.h>
#include <sys/uio.h>

static aio_context_t context;

static long submit(struct iocb *block)
{
    return syscall(SYS_io_submit, context, 1, &block);
}

/* Waits for one event, which must be the request's. */
static int64_t result_of(const struct iocb *block)
{
    struct io_event event = { 0 };
    CHECK(syscall(SYS_io_getevents, context, 1, 1, &event, NULL) == 1);
    CHECK(event.obj == (uintptr_t)block && event.data == block->aio_data);
    return event.res;
}

static struct iocb request(int command, int fd, const void *buffer, size_t size, int64_t offset)
{
    return (struct iocb){ .aio_data = 0x1122334455667788,
                          .aio_lio_opcode = command,
                          .aio_fildes = fd,
                          .aio_buf = (uintptr_t)buffer,
                          .aio_nbytes = size,
                          .aio_offset = offset };
}

static void check_transfers(int fd)
{
    char first[2], second[8] = "";
    struct iovec parts[] = { { first, sizeof first }, { second, sizeof second } };
    struct iocb block = request(IOCB_CMD_PWRITE, fd, "..text", 6, 0);
    CHECK(submit(&block) == 1 && result_of(&block) == 6);
    block = request(IOCB_CMD_PWRITE, fd, "!", 1, 0);
    block.aio_rw_flags = RWF_APPEND;
    CHECK(submit(&block) == 1 && result_of(&block) == 1);
    block = request(IOCB_CMD_PREADV, fd, parts, 2, 2);
    CHECK(submit(&block) == 1 && result_of(&block) == 5 && first[1] == 'e' && strcmp(second, "xt!") == 0);
    block = request(IOCB_CMD_FSYNC, fd, NULL, 0, 0);
    CHECK(submit(&block) == 1 && result_of(&block) == 0);
    block = request(IOCB_CMD_PREAD, fd, NULL, 1, 0);
    CHECK(submit(&block) == 1 && result_of(&block) == -EFAULT);

    struct iocb good = request(IOCB_CMD_PREAD, fd, first, 1, 0), bad = request(IOCB_CMD_PREAD, -1, first, 1, 0);
    CHECK_FAILS(submit(&bad), EBADF);
    CHECK(syscall(SYS_io_submit, context, 2, (struct iocb *[]){ &good, &bad }) == 1 && result_of(&good) == 1);
}

/* As libaio and fio do, it takes events from the ring with no call. */
static void check_ring(int fd)
{
    volatile struct {
        unsigned id, nr, head, tail, magic, features[2], header_length;
        struct io_event events[];
    } *ring = (void *)context;
    struct iocb block = request(IOCB_CMD_PREAD, fd, &(char){ 0 }, 1, 0);
    struct io_event event;
    CHECK(ring->magic == 0xa10a10a1 && ring->header_length == 32 && ring->head == ring->tail);
    for (unsigned i = 0; i < 2 * ring->nr; i++) {
        CHECK(submit(&block) == 1 && ring->head != ring->tail && ring->events[ring->head].res == 1);
        ring->head = (ring->head + 1) % ring->nr;
    }

    unsigned count = 0;
    while (submit(&block) == 1)
        count++;
    CHECK(errno == EAGAIN && count >= 8 && count < ring->nr);
    while (syscall(SYS_io_getevents, context, 1, 1, &event, (long[2]){ 0, 1000 }) == 1)
        count--;
    CHECK(count == 0);
}

static void check_polls(void)
{
    int ends[2], counter = eventfd(0, 0);
    eventfd_t count;
    struct io_event event;
    CHECK(pipe(ends) == 0);
    struct iocb polling = request(IOCB_CMD_POLL, ends[0], (void *)POLLIN, 0, 0);
    CHECK(submit(&polling) == 1);
    CHECK_FAILS(syscall(SYS_io_cancel, context, &polling, &event), EINPROGRESS);
    CHECK(result_of(&polling) == 0);

    polling.aio_flags = IOCB_FLAG_RESFD;
    polling.aio_resfd = counter;
    CHECK(submit(&polling) == 1 && !(events_of(counter, 0) & POLLIN));
    pid_t writer = CHILD(CHECK_FAILS(submit(&polling), EINVAL), nap(), sends(ends[1], "a"), nap(), sends(ends[1], "b"));
    CHECK(eventfd_read(counter, &count) == 0 && count == 1 && (result_of(&polling) & POLLIN) && yields(ends[0], "a"));

    /* A read from a pipe waits within io_submit. */
    char byte = 0;
    struct iocb reading = request(IOCB_CMD_PREAD, ends[0], &byte, 1, 0);
    CHECK(submit(&reading) == 1 && result_of(&reading) == 1 && byte == 'b' && status_of(writer) == 0);

    sigset_t none;
    sigemptyset(&none);
    catch_signal(SIGUSR1, 0);
    block(SIGUSR1);
    raise(SIGUSR1);
    CHECK(submit(&polling) == 1);
    CHECK_FAILS(syscall(SYS_io_pgetevents, context, 1, 1, &event, NULL, (long[]){ (long)&none, 8 }), EINTR);
    CHECK(signals_seen == 1);
    close_both(ends);
    close(counter);
}

static void check_posix_aio(int fd)
{
    char text[5] = "";
    struct aiocb reading = { .aio_fildes = fd, .aio_buf = text, .aio_nbytes = 4, .aio_offset = 2 };
    reading.aio_sigevent = (struct sigevent){ .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN };
    CHECK(aio_read(&reading) == 0 && take_signal(SIGRTMIN, 20).si_code == SI_ASYNCIO);
    CHECK(aio_error(&reading) == 0 && aio_return(&reading) == 4 && strcmp(text, "text") == 0);
}

static void check_aio(void)
{
    int fd = open("transferred", O_RDWR | O_CREAT, 0600);
    CHECK_FAILS(syscall(SYS_io_setup, 0, &context), EINVAL);
    CHECK(syscall(SYS_io_setup, 8, &context) == 0);
    check_transfers(fd);
    check_ring(fd);
    check_polls();
    CHECK(syscall(SYS_io_destroy, context) == 0);
    CHECK_FAILS(syscall(SYS_io_destroy, context), EINVAL);
    check_posix_aio(fd);
    close(fd);
}
