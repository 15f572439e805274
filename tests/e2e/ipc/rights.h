/* Users, capabilities and prctl. */
#include <grp.h>
#include <libgen.h>
#include <linux/capability.h>
#include <linux/ioprio.h>
#include <linux/securebits.h>
#include <sched.h>
#include <sys/fsuid.h>
#include <sys/inotify.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/sem.h>
#include <sys/stat.h>
#include <sys/timex.h>

#include "common.h"

enum {
    NOBODY = 65534,
};

static int set_capabilities(uint32_t effective, uint32_t permitted, uint32_t inheritable)
{
    struct __user_cap_data_struct sets[2] = { { effective, permitted, inheritable } };
    return syscall(SYS_capset, &(struct __user_cap_header_struct){ _LINUX_CAPABILITY_VERSION_3 }, sets);
}

static void check_ordinary_user(void)
{
    CHECK(file_has("/proc/self/status", "CapPrm:\t0000000000000000\nCapEff:\t0000000000000000\n"));
    CHECK(prctl(PR_CAPBSET_READ, (long)CAP_CHOWN) == 1 && set_capabilities(0, 0, 0) == 0);
    CHECK_FAILS(prctl(PR_CAPBSET_READ, 64L), EINVAL);
    CHECK_FAILS(prctl(PR_CAPBSET_DROP, (long)CAP_CHOWN), EPERM);
    CHECK_FAILS(prctl(PR_CAP_AMBIENT, (long)PR_CAP_AMBIENT_RAISE, (long)CAP_CHOWN, 0L, 0L), EPERM);
    CHECK_FAILS(prctl(PR_SET_SECUREBITS, 0L), EPERM);
    CHECK_FAILS(set_capabilities(0, 1, 0), EPERM);
    CHECK_FAILS(setuid(0), EPERM);
    CHECK_FAILS(setgroups(0, NULL), EPERM);
}

static void check_settings(void)
{
    if (geteuid() != 0)
        check_ordinary_user();
    CHECK(prctl(PR_SET_KEEPCAPS, 1L) == 0 && prctl(PR_GET_KEEPCAPS) == 1 &&
          prctl(PR_GET_SECUREBITS) == SECBIT_KEEP_CAPS);
    CHECK(prctl(PR_SET_TIMERSLACK, 1234L) == 0 && end_of(CHILD(CHECK(prctl(PR_GET_TIMERSLACK) == 1234))) == 0);
    CHECK_FAILS(prctl(PR_SET_NO_NEW_PRIVS, 0L, 0L, 0L, 0L), EINVAL);
    CHECK(end_of(CHILD(CHECK(unshare(CLONE_FILES | CLONE_FS) == 0))) == 0);

    struct timex clock = { 0 };
    CHECK(adjtimex(&clock) >= 0 && labs(clock.time.tv_sec - time(NULL)) < 60 && clock.precision == 1);

    const int lowest = IOPRIO_PRIO_VALUE(IOPRIO_CLASS_BE, 7);
    CHECK(!syscall(SYS_ioprio_set, IOPRIO_WHO_PROCESS, 0, lowest));
    CHECK(syscall(SYS_ioprio_get, IOPRIO_WHO_PROCESS, 0) == lowest);

    uint32_t attributes[12] = { sizeof attributes, SCHED_BATCH, [4] = 19 }; /* A struct sched_attr, with a niceness. */
    CHECK(
        end_of(CHILD(CHECK(syscall(SYS_sched_setattr, 0, attributes, 0) == 0), memset(attributes, 0, sizeof attributes),
                     CHECK(syscall(SYS_sched_getattr, 0, attributes, sizeof attributes, 0) == 0),
                     CHECK(attributes[1] == SCHED_BATCH && attributes[4] == 19 && nice(0) == 19))) == 0);
}

/* ---- As root, in a directory where anyone may write ---- */

static int can_read_secret(void)
{
    int fd = open("secret", O_RDONLY);
    return fd >= 0 && close(fd) == 0;
}

static int host_shell_succeeds(const char *command)
{
    return end_of(CHILD(execl("/bin/sh", "sh", "-c", command, NULL), _exit(1))) == 0;
}

static void check_dropping_for_good(int set)
{
    struct stat status;

    CHECK(setgroups(1, (gid_t[]){ 4242 }) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
    check_ordinary_user();
    CHECK(!can_read_secret() && errno == EACCES && prctl(PR_GET_DUMPABLE) == 0);
    CHECK(mkdir("mine", 0700) == 0 && stat("mine", &status) == 0 && status.st_uid == NOBODY && status.st_gid == NOBODY);
    CHECK(file_has("/proc/self/status", "Uid:\t65534\t65534\t65534\t65534\n"));
    CHECK_FAILS(kill(getppid(), 0), EPERM);
    int ends[2]; /* SIGIO would end the parent. */
    CHECK(pipe(ends) == 0 && fcntl(ends[0], F_SETOWN, getppid()) == 0 && fcntl(ends[0], F_SETFL, O_ASYNC) == 0);
    CHECK(write(ends[1], "x", 1) == 1);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/mem", getppid());
    CHECK(open(path, O_RDONLY) < 0 && stat(dirname(path), &status) == 0 && status.st_uid == 0);
    CHECK_FAILS(setpriority(PRIO_PROCESS, getppid(), 19), EPERM);
    CHECK_FAILS(syscall(SYS_sched_setaffinity, getppid(), sizeof(long), &(long){ 1 }), EPERM);
    CHECK_FAILS(semctl(set, 0, GETVAL), EACCES);
    CHECK_FAILS(semctl(set, 0, IPC_RMID), EPERM);
    CHECK(host_shell_succeeds("test \"$(id -u) $(id -G)\" = '65534 65534 4242' && ! test -r secret"));
    CHECK(host_shell_succeeds("grep -q 'Uid:.65534.65534.65534' /proc/self/status"));
    CHECK(host_shell_succeeds("grep -q 'CapPrm:.0*$' /proc/self/status"));
}

static void check_keeping_one_capability(void)
{
    const uint32_t one = 1 << CAP_DAC_OVERRIDE;

    CHECK(prctl(PR_SET_KEEPCAPS, 1L) == 0 && setuid(NOBODY) == 0 && !can_read_secret());
    CHECK(set_capabilities(one, one, one) == 0 && can_read_secret() && !host_shell_succeeds("cat secret 2>&-"));
    CHECK(prctl(PR_CAP_AMBIENT, (long)PR_CAP_AMBIENT_RAISE, (long)CAP_DAC_OVERRIDE, 0L, 0L) == 0);
    CHECK(host_shell_succeeds("cat secret && grep -q 'CapPrm:.0*2$' /proc/self/status"));
}

static void check_root_without_capabilities(void)
{
    CHECK(prctl(PR_CAPBSET_DROP, (long)CAP_CHOWN) == 0 && !host_shell_succeeds("chown 1 secret 2>&-"));
    CHECK(chown("secret", 0, 1) == 0 && set_capabilities(0, 0, 0) == 0);
    CHECK_FAILS(chown("secret", 1, 1), EPERM);
}

static void check_root(void)
{
    int set = semget(IPC_PRIVATE, 1, 0600);

    close(creat("secret", 0600));
    CHECK(end_of(CHILD(check_dropping_for_good(set))) == 0 && semctl(set, 0, IPC_RMID) == 0);
    CHECK(end_of(CHILD(check_keeping_one_capability())) == 0);
    CHECK(end_of(CHILD(check_root_without_capabilities())) == 0);
    int others = open("others", O_RDONLY | O_CREAT, 0600);
    CHECK(fchown(others, 1, 1) == 0 && fcntl(others, F_SETLEASE, F_RDLCK) == 0 && close(others) == 0);
    CHECK(can_read_secret() && seteuid(NOBODY) == 0 && !can_read_secret() && access("secret", R_OK) == 0);
    CHECK_FAILS(inotify_add_watch(inotify_init(), "secret", IN_MODIFY), EACCES);
    CHECK(seteuid(0) == 0 && setfsuid(NOBODY) == 0 && !can_read_secret() && setfsuid(0) == NOBODY && can_read_secret());
    CHECK(setuid(NOBODY) == 0); /* sim must still be able to write its profile. */
}

/* ---- Only for sim ---- */

static void check_what_stays_out(void)
{
    for (int twice = 0; twice < 2; twice++) {
        CHECK_FAILS(syscall(SYS_io_uring_setup, 1, NULL), ENOSYS);
        CHECK_FAILS(syscall(SYS_io_uring_enter, 0), ENOSYS);
        CHECK_FAILS(unshare(CLONE_NEWUSER), EINVAL);
        CHECK_FAILS(syscall(SYS_clone, CLONE_NEWPID | SIGCHLD, 0, 0, 0, 0), EPERM);
        CHECK_FAILS(setns(0, 0), EINVAL);
        CHECK_FAILS(mount("none", "nowhere", "tmpfs", 0, NULL), EPERM);
        CHECK_FAILS(prctl(PR_SET_SYSCALL_USER_DISPATCH, 0L), EINVAL);
        CHECK_FAILS(prctl(12345), EINVAL);
        CHECK_FAILS(prctl(PR_SVE_GET_VL), EINVAL);
        CHECK_FAILS(syscall(SYS_rseq, NULL, 0, 0, 0), ENOSYS);
    }
}
