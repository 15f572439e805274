/* The kind of work that each call does. */
#include "sim/linux/syscall/cost.h"

#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/statfs.h>
#include <sys/wait.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/state.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/time/kernel_time.h"

/* What a call's result counts, if that adds to its cost. */
enum result_unit {
    RESULT_OTHER,
    RESULT_BYTES,
    RESULT_MESSAGES,
};

/* clang-format off */
#define VDSO(name)       [CALL_##name] = { WORK_VDSO,       RESULT_OTHER }
#define DESCRIPTOR(name) [CALL_##name] = { WORK_DESCRIPTOR, RESULT_OTHER }
#define TRANSFER(name)   [CALL_##name] = { WORK_TRANSFER,   RESULT_BYTES }
#define MESSAGE(name)    [CALL_##name] = { WORK_SOCKET,     RESULT_BYTES }
#define MESSAGES(name)   [CALL_##name] = { WORK_SOCKET,     RESULT_MESSAGES }
#define SOCKET(name)     [CALL_##name] = { WORK_SOCKET,     RESULT_OTHER }
#define PATH(name)       [CALL_##name] = { WORK_PATH,       RESULT_OTHER }
#define MEMORY(name)     [CALL_##name] = { WORK_MEMORY,     RESULT_OTHER }
#define WAIT(name)       [CALL_##name] = { WORK_WAIT,       RESULT_OTHER }
#define SIGNAL(name)     [CALL_##name] = { WORK_SIGNAL,     RESULT_OTHER }

/* An unlisted call pays only for its entry. Starting a thread, a process or a program is charged if it works. */
static const struct {
    enum kernel_work work;
    enum result_unit result;
} calls[CALL_COUNT] = {
    VDSO(clock_getres), VDSO(clock_getres_time64), VDSO(clock_gettime), VDSO(clock_gettime64), VDSO(gettimeofday),
    VDSO(time),

    DESCRIPTOR(close), DESCRIPTOR(close_range), DESCRIPTOR(dup), DESCRIPTOR(dup2), DESCRIPTOR(dup3),
    DESCRIPTOR(epoll_ctl), DESCRIPTOR(fallocate), DESCRIPTOR(fchdir), DESCRIPTOR(fchmod), DESCRIPTOR(fchown),
    DESCRIPTOR(fchown32), DESCRIPTOR(fcntl), DESCRIPTOR(fcntl64), DESCRIPTOR(fdatasync), DESCRIPTOR(flock),
    DESCRIPTOR(fstat), DESCRIPTOR(fstat64), DESCRIPTOR(fstatfs), DESCRIPTOR(fstatfs64), DESCRIPTOR(fsync),
    DESCRIPTOR(ftruncate), DESCRIPTOR(ftruncate64), DESCRIPTOR(ioctl), DESCRIPTOR(getsockname), DESCRIPTOR(getpeername),
    DESCRIPTOR(getsockopt), DESCRIPTOR(setsockopt),

    TRANSFER(read), TRANSFER(readv), TRANSFER(pread64), TRANSFER(preadv), TRANSFER(preadv2), TRANSFER(write),
    TRANSFER(writev), TRANSFER(pwrite64), TRANSFER(pwritev), TRANSFER(pwritev2), TRANSFER(sendfile),
    TRANSFER(sendfile64), TRANSFER(splice), TRANSFER(tee), TRANSFER(vmsplice), TRANSFER(copy_file_range),
    TRANSFER(getdents), TRANSFER(getdents64), TRANSFER(getrandom), TRANSFER(process_vm_readv),
    TRANSFER(process_vm_writev),

    MESSAGE(send), MESSAGE(sendto), MESSAGE(sendmsg), MESSAGE(recv), MESSAGE(recvfrom), MESSAGE(recvmsg),

    MESSAGES(sendmmsg), MESSAGES(recvmmsg), MESSAGES(recvmmsg_time64),

    SOCKET(socket), SOCKET(socketpair), SOCKET(bind), SOCKET(listen), SOCKET(connect), SOCKET(accept), SOCKET(accept4),
    SOCKET(shutdown),

    PATH(open), PATH(openat), PATH(openat2), PATH(creat), PATH(access), PATH(faccessat), PATH(faccessat2), PATH(stat),
    PATH(stat64), PATH(lstat), PATH(lstat64), PATH(fstatat64), PATH(newfstatat), PATH(statx), PATH(statfs),
    PATH(statfs64), PATH(readlink), PATH(readlinkat), PATH(chdir), PATH(chmod), PATH(fchmodat), PATH(chown),
    PATH(chown32), PATH(lchown), PATH(lchown32), PATH(fchownat), PATH(link), PATH(linkat), PATH(symlink),
    PATH(symlinkat), PATH(unlink), PATH(unlinkat), PATH(rename), PATH(renameat), PATH(renameat2), PATH(mkdir),
    PATH(mkdirat), PATH(rmdir), PATH(mknod), PATH(mknodat), PATH(truncate), PATH(truncate64), PATH(utime), PATH(utimes),
    PATH(utimensat), PATH(utimensat_time64), PATH(futimesat), PATH(execve), PATH(execveat), PATH(pipe), PATH(pipe2),
    PATH(memfd_create), PATH(perf_event_open),

    PATH(getxattr), PATH(lgetxattr), PATH(getxattrat), PATH(setxattr), PATH(lsetxattr), PATH(setxattrat),
    PATH(listxattr), PATH(llistxattr), PATH(listxattrat), PATH(removexattr), PATH(lremovexattr), PATH(removexattrat),
    DESCRIPTOR(fgetxattr), DESCRIPTOR(fsetxattr), DESCRIPTOR(flistxattr), DESCRIPTOR(fremovexattr), PATH(fchmodat2),
    PATH(file_getattr), PATH(file_setattr), DESCRIPTOR(cachestat), DESCRIPTOR(readdir),
    DESCRIPTOR(inotify_init), DESCRIPTOR(inotify_init1), PATH(inotify_add_watch), DESCRIPTOR(inotify_rm_watch),

    /* io_submit also pays for each of its transfers. */
    MEMORY(io_setup), MEMORY(io_destroy), DESCRIPTOR(io_submit), DESCRIPTOR(io_cancel), WAIT(io_getevents),
    WAIT(io_pgetevents), WAIT(io_pgetevents_time64),

    MEMORY(brk), MEMORY(mmap), MEMORY(mmap2), MEMORY(munmap), MEMORY(mremap), MEMORY(mprotect), MEMORY(madvise),
    MEMORY(process_madvise),
    MEMORY(msync), MEMORY(mincore), MEMORY(mlock), MEMORY(mlock2), MEMORY(munlock), MEMORY(shmget), MEMORY(shmat),
    MEMORY(shmdt), MEMORY(cacheflush), MEMORY(mlockall), MEMORY(munlockall), MEMORY(mseal),

    WAIT(futex), WAIT(futex_time64), WAIT(poll), WAIT(ppoll), WAIT(ppoll_time64), WAIT(_newselect),
    WAIT(pselect6), WAIT(pselect6_time64), WAIT(epoll_wait), WAIT(epoll_pwait), WAIT(epoll_pwait2), WAIT(nanosleep),
    WAIT(clock_nanosleep), WAIT(clock_nanosleep_time64), WAIT(pause), WAIT(sigsuspend), WAIT(rt_sigsuspend),
    WAIT(rt_sigtimedwait), WAIT(rt_sigtimedwait_time64), WAIT(wait4), WAIT(waitid), WAIT(waitpid), WAIT(sched_yield),

    WAIT(futex_waitv), WAIT(futex_wait), WAIT(futex_wake), WAIT(futex_requeue), WAIT(semop), WAIT(semtimedop),
    WAIT(semtimedop_time64),

    /* Passing a message through a queue costs about what passing it through a pipe does. */
    TRANSFER(msgsnd), TRANSFER(msgrcv), TRANSFER(mq_timedsend), TRANSFER(mq_timedsend_time64),
    TRANSFER(mq_timedreceive), TRANSFER(mq_timedreceive_time64),

    PATH(mq_open), PATH(mq_unlink), DESCRIPTOR(mq_getsetattr), DESCRIPTOR(mq_notify),
    DESCRIPTOR(semget), DESCRIPTOR(semctl), DESCRIPTOR(msgget), DESCRIPTOR(msgctl), DESCRIPTOR(shmctl),
    DESCRIPTOR(pidfd_getfd), DESCRIPTOR(unshare), MEMORY(seccomp),

    SIGNAL(kill), SIGNAL(tkill), SIGNAL(tgkill), SIGNAL(rt_sigqueueinfo), SIGNAL(rt_tgsigqueueinfo),
    SIGNAL(pidfd_send_signal), SIGNAL(sigreturn), SIGNAL(rt_sigreturn), SIGNAL(ptrace),
};
/* clang-format on */

/* The vDSO leaves the clocks of processor time to the kernel, and only 64-bit PowerPC's has getcpu. */
bool syscall_is_served_by_vdso(const struct thread *thread, enum syscall_name name)
{
    if (name == CALL_getcpu)
        return thread->process->abi == ABI_PPC64;
    if (calls[name].work != WORK_VDSO)
        return false;
    if (name == CALL_gettimeofday || name == CALL_time)
        return true;

    clockid_t clock = (clockid_t)thread_register(thread, linux_abi(thread->process)->first_argument_register);
    return clock >= 0 && clock != CLOCK_PROCESS_CPUTIME_ID && clock != CLOCK_THREAD_CPUTIME_ID;
}

void syscall_charge_begin(struct thread *thread, const struct syscall *row)
{
    if (row && syscall_is_served_by_vdso(thread, row->name))
        kernel_time_charge(thread, WORK_VDSO);
    else
        kernel_time_charge_call(thread, row ? calls[row->name].work : WORK_NONE);
}

void syscall_charge_end(struct thread *thread, const struct syscall *row, int64_t result)
{
    enum kernel_work work = calls[row->name].work;

    if (linux_thread(thread)->call.is_redirected) /* Its kind was not known when it began. */
        kernel_time_charge_many(thread, work, 1);
    if (result > 0 && calls[row->name].result == RESULT_BYTES)
        kernel_time_charge_bytes(thread, result);
    else if (result > 0 && calls[row->name].result == RESULT_MESSAGES)
        kernel_time_charge_many(thread, work, result - 1); /* The first message was charged as the call began. */
}
