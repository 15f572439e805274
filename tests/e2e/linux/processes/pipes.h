/* Pipes, FIFOs, and the calls that copy between files. */
#include <sys/sendfile.h>
#include <sys/uio.h>

static void anonymous_pipes(void)
{
    static char bytes[1 << 17];
    int ends[2], count;
    struct stat status;
    CHECK(pipe2(ends, O_NONBLOCK | O_CLOEXEC) == 0 && fcntl(ends[1], F_GETFD) == FD_CLOEXEC);
    CHECK(fstat(ends[0], &status) == 0 && S_ISFIFO(status.st_mode) && fcntl(ends[0], F_GETPIPE_SZ) == 65536);
    CHECK_FAILS(lseek(ends[0], 0, SEEK_CUR), ESPIPE);
    CHECK_FAILS(read(ends[0], bytes, 1), EAGAIN);
    CHECK_FAILS(read(ends[1], bytes, 1), EBADF);
    CHECK(write(ends[1], bytes, sizeof bytes) == 65536 && ioctl(ends[0], FIONREAD, &count) == 0 && count == 65536);
    CHECK(events_of(ends[0], 0) == POLLIN && events_of(ends[1], 0) == 0 && read(ends[0], bytes, 100) == 100);
    CHECK_FAILS(write(ends[1], bytes, 200), EAGAIN);
    CHECK_FAILS(fcntl(ends[1], F_SETPIPE_SZ, PAGE), EBUSY);
    CHECK(fcntl(ends[1], F_SETPIPE_SZ, 70000) == 131072 && events_of(ends[1], 0) == POLLOUT);
    CHECK(close(ends[1]) == 0 && events_of(ends[0], 0) == (POLLIN | POLLHUP));
    CHECK(read(ends[0], bytes, sizeof bytes) == 65436 && is_at_end(ends[0]) && close(ends[0]) == 0);

    CHECK(pipe(ends) == 0);
    check_bulk_transfer(ends[0], ends[1]);
    struct iovec parts[] = { { "ab", 2 }, { NULL, 0 }, { "cde", 3 } }, places[] = { { bytes, 1 }, { bytes + 2, 9 } };
    CHECK(writev(ends[1], parts, 3) == 5 && readv(ends[0], places, 2) == 5 && memcmp(bytes + 2, "bcde", 4) == 0);

    catch_signal(SIGALRM, 0);
    ualarm(1000, 1000);
    CHECK_FAILS(read(ends[0], bytes, 1), EINTR);
    CHECK(write(ends[1], bytes, sizeof bytes) == 65536);
    ualarm(0, 0);

    catch_signal(SIGPIPE, 0);
    CHECK(close(ends[0]) == 0 && (events_of(ends[1], 0) & POLLERR));
    CHECK_FAILS(write(ends[1], "x", 1), EPIPE);
    CHECK(signals_seen >= 1 && close(ends[1]) == 0);
    CHECK_FAILS(syscall(SYS_pipe2, 8, 0), EFAULT);
    CHECK(dup(0) == ends[0] && close(ends[0]) == 0);
}

static void named_pipes(void)
{
    CHECK(mkfifo("fifo", 0600) == 0);
    CHECK_FAILS(open("fifo", O_WRONLY | O_NONBLOCK), ENXIO);

    pid_t id = CHILD(nap(), CHECK(sends(open("fifo", O_WRONLY), "late writer")));
    int reader = open("fifo", O_RDONLY);
    CHECK(yields(reader, "late writer") && is_at_end(reader) && status_of(id) == 0 && close(reader) == 0);
    id = CHILD(nap(), CHECK(yields(open("fifo", O_RDONLY), "late reader")));
    int writer = open("fifo", O_WRONLY);
    CHECK(sends(writer, "late reader") && status_of(id) == 0 && close(writer) == 0);

    reader = open("fifo", O_RDONLY | O_NONBLOCK);
    CHECK(events_of(reader, 0) == 0 && is_at_end(reader) && fcntl(reader, F_SETFL, 0) == 0);
    writer = open("fifo", O_WRONLY);
    check_bulk_transfer(reader, writer);
    CHECK(close(writer) == 0 && events_of(reader, -1) == POLLHUP && close(reader) == 0);
}

/* Once one end is open, the other's open succeeds too, even if the name goes at once. */
static void removed_pipes(void)
{
    CHECK(mkfifo("removed", 0600) == 0);
    pid_t id = CHILD(CHECK(open("removed", O_RDONLY) >= 0));
    nap();
    int writer = open("removed", O_WRONLY);
    CHECK(unlink("removed") == 0 && status_of(id) == 0 && close(writer) == 0);

    CHECK(mkfifo("removed", 0600) == 0);
    id = CHILD(CHECK(open("removed", O_WRONLY) >= 0 && unlink("removed") == 0));
    int reader = open("removed", O_RDONLY);
    CHECK(status_of(id) == 0 && close(reader) == 0);
}

static void copying(void)
{
    int first[2], second[2], file = open("copied", O_RDWR | O_CREAT, 0600);
    off_t offset = 2, target = 20;
    CHECK(pipe(first) == 0 && pipe(second) == 0 && sends(file, "0123456789"));
    CHECK(sendfile(first[1], file, &offset, 3) == 3 && offset == 5);
    CHECK(splice(file, &offset, first[1], NULL, 100, 0) == 5 && offset == 10);
    CHECK(tee(first[0], second[1], 4, 0) == 4 && yields(second[0], "2345"));
    CHECK(splice(first[0], NULL, second[1], NULL, 2, 0) == 2 && yields(second[0], "23"));
    CHECK(splice(first[0], NULL, file, NULL, 100, 0) == 6 && lseek(file, 0, SEEK_CUR) == 16);
    CHECK_FAILS(splice(first[0], NULL, file, NULL, 1, SPLICE_F_NONBLOCK), EAGAIN);
    CHECK_FAILS(splice(first[0], &offset, file, NULL, 1, 0), ESPIPE);
    CHECK_FAILS(splice(file, NULL, file, NULL, 1, 0), EINVAL);
    CHECK_FAILS(copy_file_range(file, NULL, first[1], NULL, 1, 0), EINVAL);
    CHECK(copy_file_range(file, &offset, file, &target, 6, 0) == 6 && target == 26);
    CHECK(lseek(file, 20, SEEK_SET) == 20 && yields(file, "456789"));

    pid_t id = CHILD(nap(), CHECK(vmsplice(first[1], &(struct iovec){ "lent", 4 }, 1, 0) == 4), nap());
    CHECK(splice(first[0], NULL, second[1], NULL, 100, 0) == 4 && yields(second[0], "lent") && status_of(id) == 0);
    close_both(first);
    close_both(second);
    close(file);
}

static void pipes(void)
{
    anonymous_pipes();
    named_pipes();
    removed_pipes();
    copying();
}
