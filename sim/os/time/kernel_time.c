#include "sim/os/time/kernel_time.h"

#include <sys/time.h>

#include "cpu/timing/core/core.h"
#include "sim/os/time/clock.h"

enum {
    BYTES_PER_KIB = 1024,
};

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

/* A call that is not here pays only for its entry. Starting a thread, a process or a program is charged if it works. */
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
    PATH(memfd_create),

    MEMORY(brk), MEMORY(mmap), MEMORY(mmap2), MEMORY(munmap), MEMORY(mremap), MEMORY(mprotect), MEMORY(madvise),
    MEMORY(msync), MEMORY(mincore), MEMORY(mlock), MEMORY(mlock2), MEMORY(munlock), MEMORY(shmget), MEMORY(shmat),
    MEMORY(shmdt), MEMORY(cacheflush),

    WAIT(futex), WAIT(futex_time64), WAIT(poll), WAIT(ppoll), WAIT(ppoll_time64), WAIT(select), WAIT(_newselect),
    WAIT(pselect6), WAIT(pselect6_time64), WAIT(epoll_wait), WAIT(epoll_pwait), WAIT(epoll_pwait2), WAIT(nanosleep),
    WAIT(clock_nanosleep), WAIT(clock_nanosleep_time64), WAIT(pause), WAIT(sigsuspend), WAIT(rt_sigsuspend),
    WAIT(rt_sigtimedwait), WAIT(rt_sigtimedwait_time64), WAIT(wait4), WAIT(waitid), WAIT(waitpid), WAIT(sched_yield),

    SIGNAL(kill), SIGNAL(tkill), SIGNAL(tgkill), SIGNAL(rt_sigqueueinfo), SIGNAL(rt_tgsigqueueinfo),
    SIGNAL(pidfd_send_signal), SIGNAL(sigreturn), SIGNAL(rt_sigreturn),
};
/* clang-format on */

static uint64_t cycles_for(const struct thread *thread, enum kernel_work work)
{
    return thread->process->guest->core->parts.kernel[work];
}

static void charge(struct thread *thread, struct kernel_cost cost)
{
    if (!thread->code) /* The call has ended it. */
        return;
    engine_charge_kernel(kernel_of(thread)->engine, thread->code, &cost);
    clock_charge(thread, (struct cost){ .cycles = cost.counts[KERNEL_CYCLES] });
    thread->use.kernel_cycles += cost.counts[KERNEL_CYCLES];
    thread->process->use.kernel_cycles += cost.counts[KERNEL_CYCLES];
}

static void charge_cycles(struct thread *thread, uint64_t cycles)
{
    if (cycles > 0)
        charge(thread, (struct kernel_cost){ .counts[KERNEL_CYCLES] = cycles });
}

/* The vDSO leaves the clocks of processor time to the kernel. Only 64-bit PowerPC's has getcpu. */
static bool is_served_by_vdso(const struct thread *thread, enum syscall_name name)
{
    const struct abi *abi = thread->process->abi;

    if (name == CALL_getcpu)
        return abi->id == ABI_PPC64;
    if (calls[name].work != WORK_VDSO)
        return false;
    if (name == CALL_gettimeofday || name == CALL_time)
        return true;

    clockid_t clock = (clockid_t)thread_register(thread, abi->first_argument_register);
    return clock >= 0 && clock != CLOCK_PROCESS_CPUTIME_ID && clock != CLOCK_THREAD_CPUTIME_ID;
}

void kernel_time_begin_call(struct thread *thread, const struct syscall *row)
{
    if (row && is_served_by_vdso(thread, row->name)) {
        kernel_time_charge(thread, WORK_VDSO);
        return;
    }

    uint64_t cycles = cycles_for(thread, WORK_ENTRY) + (row ? cycles_for(thread, calls[row->name].work) : 0);
    charge(thread, (struct kernel_cost){ { [KERNEL_CYCLES] = cycles, [KERNEL_SYSCALLS] = 1 } });
}

void kernel_time_charge_bytes(struct thread *thread, uint64_t count)
{
    charge_cycles(thread, count * cycles_for(thread, WORK_COPY_KIB) / BYTES_PER_KIB);
}

void kernel_time_end_call(struct thread *thread, const struct syscall *row, int64_t result)
{
    if (thread->call.is_redirected) /* Its kind was not known when it began. */
        charge_cycles(thread, cycles_for(thread, calls[row->name].work));
    if (result <= 0)
        return;
    if (calls[row->name].result == RESULT_BYTES)
        kernel_time_charge_bytes(thread, result);
    else if (calls[row->name].result == RESULT_MESSAGES)
        charge_cycles(thread, (result - 1) * cycles_for(thread, calls[row->name].work));
}

void kernel_time_charge(struct thread *thread, enum kernel_work work)
{
    struct kernel_cost cost = { .counts[KERNEL_CYCLES] = cycles_for(thread, work) };

    cost.counts[KERNEL_CONTEXT_SWITCHES] = work == WORK_SWITCH;
    charge(thread, cost);
}

struct split_time kernel_time_split(const struct kernel *kernel, const struct processor_use *use)
{
    if (!kernel->repeatable)
        return (struct split_time){ .user = clock_processor_time(kernel, use) };
    return (struct split_time){ clock_cycles_to_nanoseconds(kernel, use->cycles - use->kernel_cycles),
                                clock_cycles_to_nanoseconds(kernel, use->kernel_cycles) };
}

void kernel_time_report(const struct kernel *kernel, const struct processor_use *use, struct rusage *usage)
{
    struct split_time time = kernel_time_split(kernel, use);
    struct timespec user = timespec_from_nanoseconds(time.user), system = timespec_from_nanoseconds(time.system);

    TIMESPEC_TO_TIMEVAL(&usage->ru_utime, &user);
    TIMESPEC_TO_TIMEVAL(&usage->ru_stime, &system);
}
