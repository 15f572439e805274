/* Changing credentials takes the host many calls, so it is left out for the busy ones that no right has a say in. */
#include "sim/linux/security/as_caller.h"

#include "sim/posix/base/credentials.h"

enum dependence {
    DEPENDS_ON_RIGHTS,
    DEPENDS_IF_ON_HOST, /* The host looks at a writer: it keeps a file's set-ID bits for root, and names a sender. */
    DEPENDS_ON_NOTHING,
};

/* clang-format off */
#define WRITES(name) [CALL_##name] = DEPENDS_IF_ON_HOST
#define FREE(name)   [CALL_##name] = DEPENDS_ON_NOTHING

static const enum dependence dependences[CALL_COUNT] = {
    WRITES(write), WRITES(writev), WRITES(send), WRITES(sendto),

    FREE(read), FREE(readv), FREE(pread64), FREE(recv), FREE(recvfrom), FREE(lseek), FREE(_llseek), FREE(close),
    FREE(poll), FREE(ppoll), FREE(ppoll_time64), FREE(_newselect), FREE(pselect6), FREE(pselect6_time64),
    FREE(epoll_ctl), FREE(epoll_wait), FREE(epoll_pwait), FREE(epoll_pwait2),
    FREE(brk), FREE(munmap), FREE(mprotect),
    FREE(clock_gettime), FREE(clock_gettime64), FREE(gettimeofday), FREE(time), FREE(getrusage),
    FREE(nanosleep), FREE(clock_nanosleep), FREE(clock_nanosleep_time64), FREE(setitimer), FREE(sched_yield),
    FREE(futex), FREE(futex_time64), FREE(semop), FREE(semtimedop), FREE(semtimedop_time64),
    FREE(rt_sigaction), FREE(rt_sigprocmask), FREE(rt_sigreturn), FREE(sigreturn),
    FREE(getpid), FREE(getppid), FREE(gettid), FREE(getcpu), FREE(getrandom),
};
/* clang-format on */

static bool depends_on_rights(const struct syscall *row, const struct argument *arg)
{
    const struct argument *destination = &arg[4]; /* Of sendto, which may open a socket on the host to reach it. */

    if (dependences[row->name] == DEPENDS_IF_ON_HOST)
        return arg[0].file->host_fd >= 0 || destination->raw != 0;
    return dependences[row->name] == DEPENDS_ON_RIGHTS;
}

int64_t perform_as_caller(struct thread *thread, const struct syscall *row, const struct argument *arg)
{
    struct kernel *kernel = kernel_of(thread);
    int64_t result = 0;

    if (credentials_of(thread)->differs_on_host && depends_on_rights(row, arg))
        result = credentials_show_to_host(kernel, posix_thread(thread)->credentials);
    if (result == 0)
        result = row->handler(thread, arg);
    /* The handler may have shown new credentials, to see whether the host takes them. */
    if (posix_kernel(kernel)->shown_credentials)
        credentials_show_to_host(kernel, NULL);
    return result;
}
