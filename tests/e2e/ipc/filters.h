/* seccomp. */
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>

#include "common.h"

#define IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
#if defined __arm__
#define ARCHITECTURE AUDIT_ARCH_ARM
#elif defined __aarch64__
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#elif defined __powerpc64__
#define ARCHITECTURE (IS_BIG_ENDIAN ? AUDIT_ARCH_PPC64 : AUDIT_ARCH_PPC64LE)
#elif defined __powerpc__
#define ARCHITECTURE AUDIT_ARCH_PPC
#else
#define ARCHITECTURE AUDIT_ARCH_X86_64
#endif

#define LOAD(offset) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)
#define RETURN(value) BPF_STMT(BPF_RET | BPF_K, value)
#define INSTALL(flags, ...)                                                                                    \
    ({                                                                                                         \
        struct sock_filter program[] = { __VA_ARGS__ };                                                        \
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &(struct sock_fprog){ COUNT(program), program }); \
    })

/* Gives getppid this verdict. */
static int judge_getppid(uint32_t verdict, unsigned flags)
{
    return INSTALL(flags, LOAD(offsetof(struct seccomp_data, arch)), BPF_JUMP(BPF_JMP | BPF_JEQ, ARCHITECTURE, 1, 0),
                   RETURN(SECCOMP_RET_KILL_PROCESS), LOAD(offsetof(struct seccomp_data, nr)),
                   BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_getppid, 0, 1), RETURN(verdict), RETURN(SECCOMP_RET_ALLOW));
}

static void check_bad_programs(void)
{
    CHECK_FAILS(INSTALL(0, LOAD(0)), EINVAL);
    CHECK_FAILS(INSTALL(0, LOAD(2), RETURN(0)), EINVAL);
    CHECK_FAILS(INSTALL(0, LOAD(64), RETURN(0)), EINVAL);
    CHECK_FAILS(INSTALL(0, BPF_STMT(BPF_LD | BPF_H | BPF_ABS, 0), RETURN(0)), EINVAL);
    CHECK_FAILS(INSTALL(0, BPF_STMT(BPF_ALU | BPF_DIV, 0), RETURN(0)), EINVAL);
    CHECK_FAILS(INSTALL(0, BPF_JUMP(BPF_JMP | BPF_JEQ, 0, 0, 1), RETURN(0)), EINVAL);
    CHECK_FAILS(
        INSTALL(0, BPF_JUMP(BPF_JMP | BPF_JEQ, 0, 0, 1), BPF_STMT(BPF_ST, 3), BPF_STMT(BPF_LD | BPF_MEM, 3), RETURN(0)),
        EINVAL);
    CHECK_FAILS(INSTALL(1 << 20, RETURN(SECCOMP_RET_ALLOW)), EINVAL);
}

/* The error is three times the low half of the second argument, less one. */
static void check_arithmetic(void)
{
    CHECK(INSTALL(0, LOAD(0), BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_getppid, 1, 0), RETURN(SECCOMP_RET_ALLOW),
                  LOAD(offsetof(struct seccomp_data, args[1]) + 4 * IS_BIG_ENDIAN), BPF_STMT(BPF_ST, 2),
                  BPF_STMT(BPF_ALU | BPF_LSH, 1), BPF_STMT(BPF_LDX | BPF_MEM, 2),
                  BPF_STMT(BPF_ALU | BPF_ADD | BPF_X, 0), BPF_STMT(BPF_ALU | BPF_SUB, 1),
                  BPF_STMT(BPF_ALU | BPF_OR, SECCOMP_RET_ERRNO), BPF_STMT(BPF_RET | BPF_A, 0)) == 0);
    CHECK_FAILS(syscall(SYS_getppid, 0L, 100L), 299);
}

static siginfo_t trapped;

static void on_trap(int signal, siginfo_t *info, void *context)
{
    trapped = *info;
}

static void check_trap(void)
{
    sigaction(SIGSYS, &(struct sigaction){ .sa_sigaction = on_trap, .sa_flags = SA_SIGINFO }, NULL);
    CHECK(judge_getppid(SECCOMP_RET_TRAP | 42, 0) == 0);
    syscall(SYS_getppid);
    CHECK(trapped.si_signo == SIGSYS && trapped.si_code == 1 && trapped.si_errno == 42 && trapped.si_call_addr);
    CHECK(trapped.si_syscall == SYS_getppid && trapped.si_arch == ARCHITECTURE);
}

/* The most severe verdict wins, and of equal ones the newest. Filters pass to children and to new programs. */
static void check_chain(void)
{
    CHECK(judge_getppid(SECCOMP_RET_LOG, 0) == 0 && syscall(SYS_getppid) > 0);
    CHECK(judge_getppid(SECCOMP_RET_TRACE, 0) == 0);
    CHECK_FAILS(syscall(SYS_getppid), ENOSYS);
    CHECK(!judge_getppid(SECCOMP_RET_ERRNO | EIO, 0) && !judge_getppid(SECCOMP_RET_ERRNO | EDOM, 0));
    CHECK(judge_getppid(SECCOMP_RET_ALLOW, 0) == 0 && prctl(PR_GET_SECCOMP) == SECCOMP_MODE_FILTER);
    CHECK_FAILS(prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT), EINVAL);
    CHECK(end_of(CHILD(execl("/proc/self/exe", "main", "filtered", NULL), _exit(1))) == 0);
}

static void check_filtered(void)
{
    CHECK_FAILS(syscall(SYS_getppid), EDOM);
    CHECK(file_has("/proc/self/status", "NoNewPrivs:\t1\nSeccomp:\t2\n"));
}

static int gate[2];
static long result_in_thread;

static void *call_when_told(void *unused)
{
    char byte;
    read(gate[0], &byte, 1);
    result_in_thread = syscall(SYS_getppid);
    return NULL;
}

/* The thread is started before the filter is installed. Gives 0 if its call never returns. */
static long result_in_older_thread(uint32_t verdict, unsigned flags)
{
    pthread_t thread;

    CHECK(pipe(gate) == 0 && pthread_create(&thread, NULL, call_when_told, NULL) == 0);
    CHECK(judge_getppid(verdict, flags) == 0 && write(gate[1], "x", 1) == 1 && pthread_join(thread, NULL) == 0);
    return result_in_thread;
}

static void check_filters(void)
{
    const unsigned all = SECCOMP_FILTER_FLAG_TSYNC;

    if (geteuid() != 0 && !prctl(PR_GET_NO_NEW_PRIVS, 0L, 0L, 0L, 0L))
        CHECK_FAILS(judge_getppid(SECCOMP_RET_ALLOW, 0), EACCES);
    if (prctl(PR_GET_SECCOMP) == 0) { /* A container may have set a filter. */
        CHECK(end_of(CHILD(prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT), write(1, "", 0), syscall(SYS_exit, 0))) == 0);
        CHECK(is_killed_by(CHILD(prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT), syscall(SYS_getppid)), SIGKILL));
    }
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0);
    check_bad_programs();
    CHECK(end_of(CHILD(check_arithmetic())) == 0);
    CHECK(end_of(CHILD(check_trap())) == 0);
    CHECK(end_of(CHILD(check_chain())) == 0);
    CHECK(end_of(CHILD(CHECK(result_in_older_thread(SECCOMP_RET_ERRNO | EIO, 0) > 0))) == 0);
    CHECK(end_of(CHILD(CHECK(result_in_older_thread(SECCOMP_RET_ERRNO | EIO, all) == -1))) == 0);
    CHECK(end_of(CHILD(CHECK(result_in_older_thread(SECCOMP_RET_KILL_THREAD, all) == 0))) == 0);
    CHECK(is_killed_by(CHILD(result_in_older_thread(SECCOMP_RET_KILL_PROCESS, all)), SIGSYS));
}

/* Only for sim, where the filter is for another processor than the host's. */
static void check_filter_and_host_program(void)
{
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 && judge_getppid(SECCOMP_RET_ERRNO | EIO, 0) == 0);
    CHECK_FAILS(execl("/bin/false", "false", NULL), EACCES);
}
