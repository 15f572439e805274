/* Corners of the system calls. It also runs on the host's own Linux, to check the checks. Use an empty directory. */
#include "../../common/check.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/sendfile.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PAGE = 4096,
};

static void a_zombie_has_limits(void)
{
    struct rlimit limit;
    siginfo_t info;
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    CHECK(waitid(P_PID, child, &info, WEXITED | WNOWAIT) == 0 && getrlimit(RLIMIT_STACK, &limit) == 0);
    CHECK(prlimit(child, RLIMIT_STACK, &limit, NULL) == 0 && wait(NULL) == child);
}

/* Standard input is a directory. Whether or not it can be entered, the process must be somewhere. */
static void init_exists(void)
{
    FILE *stat = fopen("/proc/1/stat", "r");
    int group = -1, session = -1;

    CHECK(stat && fscanf(stat, "1 (%*[^)]) %*c 0 %d %d", &group, &session) == 2 && fclose(stat) == 0);
    CHECK(getpgid(1) == group && getsid(1) == session);
    CHECK(kill(1, 0) == 0 || errno == EPERM);
}

static void bad_arguments_are_refused(void)
{
    int in = open("empty", O_RDWR | O_CREAT, 0600), out = open("/dev/null", O_WRONLY);
    off_t *fixed_offset = mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct statx status;

    CHECK_FAILS(sendfile(out, in, fixed_offset, 1), EFAULT);
    CHECK_FAILS(statx(AT_FDCWD, ".", 0, STATX__RESERVED, &status), EINVAL);
    CHECK_FAILS(statx(AT_FDCWD, ".", AT_STATX_FORCE_SYNC | AT_STATX_DONT_SYNC, 0, &status), EINVAL);
    CHECK(close(in) == 0 && close(out) == 0 && unlink("empty") == 0 && munmap(fixed_offset, PAGE) == 0);
    CHECK_FAILS(dup3(in, in, 0), EINVAL);
    CHECK_FAILS(dup3(in, out, 0), EBADF);
}

static void a_pipe_grows_as_far_as_proc_says(void)
{
    FILE *setting = fopen("/proc/sys/fs/pipe-max-size", "r");
    int most = 0, ends[2];

    CHECK(setting && fscanf(setting, "%d", &most) == 1 && fclose(setting) == 0);
    CHECK(pipe(ends) == 0 && fcntl(ends[0], F_SETPIPE_SZ, most) == most);
    CHECK(close(ends[0]) == 0 && close(ends[1]) == 0);
}

static void a_sticky_timeout_is_not_counted_down(void)
{
    struct timeval timeout = { .tv_usec = 10 };
    int old = personality(PER_LINUX | STICKY_TIMEOUTS);

    CHECK(select(0, NULL, NULL, NULL, &timeout) == 0 && timeout.tv_usec == 10);
    personality(old);
}

static void the_current_directory_has_a_name(void)
{
    char name[PAGE];
    int start = open(".", O_RDONLY);
    CHECK(chdir("/dev/stdin") == 0 || errno == ENOTDIR);
    CHECK(readlink("/proc/self/cwd", name, sizeof name) > 0 && fchdir(start) == 0);
}

static void a_removed_directory_stays_empty(void)
{
    CHECK(mkdir("a", 0700) == 0 && mkdir("a/b", 0700) == 0);
    int removed = open("a/b", O_RDONLY);
    CHECK(rmdir("a/b") == 0 && mkdir("a/b", 0700) == 0);
    CHECK_FAILS(openat(removed, "new", O_WRONLY | O_CREAT, 0600), ENOENT);

    CHECK(rmdir("a/b") == 0 && rmdir("a") == 0 && symlink("other", "a") == 0);
    CHECK(mkdir("other", 0700) == 0 && mkdir("other/b", 0700) == 0 && mkdir("other/b/c", 0700) == 0);
    CHECK_FAILS(faccessat(removed, "c", F_OK, 0), ENOENT);
}

static void a_call_that_fails_changes_nothing(void)
{
    struct rlimit old;
    struct stat status;
    int fd = creat("kept", 0600);
    CHECK(write(fd, "abc", 3) == 3 && getrlimit(RLIMIT_NOFILE, &old) == 0);
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ fd + 1, old.rlim_max }) == 0);
    CHECK_FAILS(creat("kept", 0600), EMFILE);
    CHECK_FAILS(creat("unmade", 0600), EMFILE);
    CHECK(setrlimit(RLIMIT_NOFILE, &old) == 0);

    CHECK_FAILS(rename("kept", "unmade/"), ENOTDIR);
    CHECK(stat("kept", &status) == 0 && status.st_size == 3);
    CHECK_FAILS(access("unmade", F_OK), ENOENT);

    CHECK_FAILS(syscall(SYS_utimensat, AT_FDCWD, NULL, NULL, 0), EFAULT);
    CHECK_FAILS(setpriority(PRIO_USER + 1, 0, 19), EINVAL);
}

static void shared_memory_takes_address_space(void)
{
    struct rlimit old;
    int id = shmget(IPC_PRIVATE, 256 << 20, 0600);
    CHECK(getrlimit(RLIMIT_AS, &old) == 0 && setrlimit(RLIMIT_AS, &(struct rlimit){ 256 << 20, old.rlim_max }) == 0);
    CHECK_FAILS(shmat(id, NULL, 0), ENOMEM);
    CHECK(setrlimit(RLIMIT_AS, &old) == 0 && shmctl(id, IPC_RMID, NULL) == 0);
}

static void discarded_pages_of_the_program_come_from_its_file(void)
{
    static const char constant[PAGE] __attribute__((aligned(PAGE))) = { 3 };
    static volatile char data[PAGE] __attribute__((aligned(PAGE))) = { 5 };
    static volatile char zeros[PAGE] __attribute__((aligned(PAGE)));

    data[0] = zeros[0] = 9;
    CHECK(madvise((void *)constant, PAGE, MADV_DONTNEED) == 0 && *(const volatile char *)constant == 3);
    CHECK(madvise((void *)data, PAGE, MADV_DONTNEED) == 0 && data[0] == 5);
    CHECK(madvise((void *)zeros, PAGE, MADV_DONTNEED) == 0 && zeros[0] == 0);
}

static void only_a_file_takes_the_parts_before_a_bad_one(void)
{
    struct iovec parts[] = { { "ab", 2 }, { NULL, 2 } };
    int pair[2], ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 && pipe(ends) == 0);
    CHECK_FAILS(writev(pair[0], parts, 2), EFAULT);
    CHECK_FAILS(sendmsg(pair[0], &(struct msghdr){ .msg_iov = parts, .msg_iovlen = 2 }, 0), EFAULT);
    CHECK_FAILS(recv(pair[1], &(char){ 0 }, 1, MSG_DONTWAIT), EAGAIN);
    CHECK_FAILS(writev(ends[1], parts, 2), EFAULT);
    CHECK(writev(creat("parts", 0600), parts, 2) == 2);
}

static void a_pidfd_carries_a_siginfo(void)
{
    siginfo_t sent = { .si_signo = SIGUSR1, .si_code = SI_USER }, seen;
    sigset_t set;
    int status;
    CHECK(sigemptyset(&set) == 0 && sigaddset(&set, SIGUSR1) == 0 && sigprocmask(SIG_BLOCK, &set, NULL) == 0);
    pid_t child = fork();
    if (child == 0)
        _exit(sigtimedwait(&set, &seen, &(struct timespec){ 10 }) == SIGUSR1 ? seen.si_int : 0);

    int fd = syscall(SYS_pidfd_open, child, 0);
    CHECK_FAILS(syscall(SYS_pidfd_send_signal, fd, SIGUSR1, &sent, 0), EPERM);
    sent.si_code = SI_QUEUE;
    sent.si_int = 42;
    CHECK_FAILS(syscall(SYS_pidfd_send_signal, fd, SIGUSR2, &sent, 0), EINVAL);
    CHECK(syscall(SYS_pidfd_send_signal, fd, SIGUSR1, &sent, 0) == 0);
    CHECK(wait(&status) == child && WEXITSTATUS(status) == 42);
}

static void refusals_give_their_reasons(void)
{
    int fd = creat("plain", 0600);
    CHECK(mkdir("d", 0700) == 0);
    CHECK_FAILS(rmdir("d/."), EINVAL);
    CHECK_FAILS(rmdir("d/.."), ENOTEMPTY);
    CHECK_FAILS(unlink("d/.."), EISDIR);
    CHECK_FAILS(symlink("plain", "/proc/cpuinfo"), EEXIST);
    CHECK_FAILS(link("plain", "/proc/cpuinfo"), EEXIST);
    CHECK_FAILS(link("missing", "plain"), ENOENT);
    CHECK_FAILS(syscall(SYS_utimensat, fd, NULL, NULL, AT_SYMLINK_NOFOLLOW), EINVAL);
    CHECK(futimens(fd, NULL) == 0);
}

/* A 64-bit C library has no name for the kernel's O_LARGEFILE, but it is the only flag that these could have. */
static void an_opened_file_is_large(void)
{
    int large = fcntl(open("large", O_RDONLY | O_CREAT, 0600), F_GETFL), ends[2];
    CHECK(large > 0 && (large == O_LARGEFILE || O_LARGEFILE == 0));
    CHECK(fcntl(syscall(SYS_openat, AT_FDCWD, "large", O_RDONLY), F_GETFL) == (sizeof(long) == 8 ? large : 0));
    CHECK(fcntl(memfd_create("large", 0), F_GETFL) == (O_RDWR | large));
    CHECK(fcntl(open("large", O_PATH), F_GETFL) == O_PATH);
    CHECK(pipe(ends) == 0 && fcntl(ends[0], F_GETFL) == O_RDONLY);
}

/* The host's process may have some to start with. */
static void dropped_capabilities_stay_dropped(void)
{
    struct __user_cap_header_struct header = { .version = 1 };
    struct __user_cap_data_struct none[2] = { 0 }, sets[2] = { { 1, 1, 1 }, { 1, 1, 1 } };

    CHECK(syscall(SYS_capget, &header, NULL) == 0 && header.version == _LINUX_CAPABILITY_VERSION_3);
    CHECK(syscall(SYS_capset, &header, none) == 0);
    CHECK_FAILS(syscall(SYS_capset, &header, sets), EPERM);

    header = (struct __user_cap_header_struct){ _LINUX_CAPABILITY_VERSION_1, getpid() };
    CHECK(syscall(SYS_capget, &header, sets) == 0 && sets[0].permitted == 0 && sets[1].permitted == 1);
    header.version = _LINUX_CAPABILITY_VERSION_3;
    CHECK(syscall(SYS_capget, &header, sets) == 0 && sets[1].permitted == 0);

    header.pid = INT32_MAX;
    CHECK_FAILS(syscall(SYS_capget, &header, sets), ESRCH);
    CHECK_FAILS(syscall(SYS_capset, &header, none), EPERM);
    header = (struct __user_cap_header_struct){ .version = 1 };
    CHECK_FAILS(syscall(SYS_capget, &header, sets), EINVAL);
    CHECK_FAILS(syscall(SYS_capget, NULL, sets), EFAULT);
}

#ifndef __x86_64__
/* Linux does so on its way back to a program: by clrex on ARM, by eret on AArch64, and by a stwcx. on PowerPC. */
static void a_system_call_clears_the_exclusive_monitor(void)
{
    int word = 0, value, has_failed;
#if defined(__arm__)
    __asm__ volatile("ldrex %0, %1" : "=r"(value) : "Q"(word));
    getppid();
    __asm__ volatile("strex %0, %2, %1" : "=&r"(has_failed), "+Q"(word) : "r"(value));
#elif defined(__aarch64__)
    __asm__ volatile("ldxr %w0, %1" : "=r"(value) : "Q"(word));
    getppid();
    __asm__ volatile("stxr %w0, %w2, %1" : "=&r"(has_failed), "+Q"(word) : "r"(value));
#else
    __asm__ volatile("lwarx %0, %y1" : "=r"(value) : "Z"(word));
    getppid();
    __asm__ volatile("li %0, 0; stwcx. %2, %y1; beq 1f; li %0, 1; 1:"
                     : "=&r"(has_failed), "+Z"(word)
                     : "r"(value)
                     : "cr0");
#endif
    CHECK(has_failed);
}
#endif

int main(void)
{
    a_zombie_has_limits();
    init_exists();
    a_pipe_grows_as_far_as_proc_says();
    bad_arguments_are_refused();
    a_sticky_timeout_is_not_counted_down();
    the_current_directory_has_a_name();
    a_removed_directory_stays_empty();
    a_call_that_fails_changes_nothing();
    shared_memory_takes_address_space();
    discarded_pages_of_the_program_come_from_its_file();
    only_a_file_takes_the_parts_before_a_bad_one();
    a_pidfd_carries_a_siginfo();
    refusals_give_their_reasons();
    an_opened_file_is_large();
    dropped_capabilities_stay_dropped();
#ifndef __x86_64__
    a_system_call_clears_the_exclusive_monitor();
#endif
    return failures;
}
