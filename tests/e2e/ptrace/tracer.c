/* Traces its own children and its parent, and checks what ptrace(2) promises. It passes on a real Linux too. */
#include "../common/check.h"

#include <elf.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Words of NT_PRSTATUS, and its size in words, from each kernel's asm/ptrace.h and asm/elf.h. */
#if defined __aarch64__
enum {
    SP = 31,
    PC = 32,
    RESULT = 0,
    WORDS = 34
};
#elif defined __arm__
enum {
    SP = 13,
    PC = 15,
    RESULT = 0,
    WORDS = 18
};
#elif defined __powerpc__
enum {
    SP = 1,
    PC = 32,
    RESULT = 3,
    WORDS = 48
};
#else
enum {
    SP = 19,
    PC = 16,
    RESULT = 10,
    WORDS = 27
};
#endif

#define EVENT(name) (SIGTRAP | PTRACE_EVENT_##name << 8)

static volatile long mark;
static const long constant = 5;
static char *program;

static void set_mark(int signal)
{
    mark = signal;
}

/* What the thread has stopped with, or -1. */
static int next_stop(pid_t id)
{
    int status;
    return waitpid(id, &status, __WALL) == id && WIFSTOPPED(status) ? status >> 8 : -1;
}

static int end_of(pid_t id)
{
    int status;
    return waitpid(id, &status, __WALL) == id ? status : -1;
}

static int resume_to_stop(pid_t id, long signal)
{
    CHECK(ptrace(PTRACE_CONT, id, 0, signal) == 0);
    return next_stop(id);
}

static int resume_to_end(pid_t id, long signal)
{
    CHECK(ptrace(PTRACE_CONT, id, 0, signal) == 0);
    return end_of(id);
}

/* As fork, but the child is traced, and the parent goes on once it has stopped. */
static pid_t fork_traced(long options)
{
    pid_t child = fork();
    if (!child) {
        CHECK(ptrace(PTRACE_TRACEME, 0, 0, 0) == 0);
        raise(SIGSTOP);
        return 0;
    }
    CHECK(next_stop(child) == SIGSTOP);
    CHECK(ptrace(PTRACE_SETOPTIONS, child, 0, options) == 0);
    return child;
}

static int status_has(pid_t id, const char *wanted)
{
    char path[32], text[4096] = "";
    sprintf(path, "/proc/%d/status", id);
    int fd = open(path, O_RDONLY);
    CHECK(read(fd, text, sizeof text - 1) > 0);
    close(fd);
    return strstr(text, wanted) != NULL;
}

static void move_registers(int request, pid_t id, unsigned long *words)
{
    struct iovec vector = { words, 64 * sizeof *words };
    CHECK(ptrace(request, id, NT_PRSTATUS, &vector) == 0 && vector.iov_len == WORDS * sizeof *words);
}

static void memory_and_registers(void)
{
    unsigned long words[64];
    char line[32];
    pid_t child = fork_traced(0);
    if (!child)
        _exit(mark + *(volatile const long *)&constant + (ptrace(PTRACE_TRACEME, 0, 0, 0) == 0));

    sprintf(line, "TracerPid:\t%d\n", getpid());
    CHECK(status_has(child, line) && status_has(child, "t (tracing stop)"));
    CHECK(ptrace(PTRACE_PEEKTEXT, child, &constant, 0) == 5);
    CHECK(ptrace(PTRACE_POKEDATA, child, &mark, 30L) == 0 && ptrace(PTRACE_POKETEXT, child, &constant, 7L) == 0);
    CHECK_FAILS(ptrace(PTRACE_PEEKDATA, child, 0, 0), EIO);
    CHECK_FAILS(ptrace(PTRACE_POKEDATA, child, 0, 0), EIO);
    CHECK_FAILS(ptrace(PTRACE_CONT, child, 0, 99L), EIO);
    CHECK_FAILS(ptrace(PTRACE_INTERRUPT, child, 0, 0), EIO);
    CHECK_FAILS(ptrace(PTRACE_ATTACH, child, 0, 0), EPERM);
    move_registers(PTRACE_GETREGSET, child, words);
    CHECK((unsigned long)words - words[SP] < 4096);
#ifndef __aarch64__
    unsigned long old_style[64];
    CHECK(ptrace(PTRACE_GETREGS, child, 0, old_style) == 0 && old_style[PC] == words[PC]);
    CHECK((unsigned long)ptrace(PTRACE_PEEKUSER, child, SP * sizeof(long), 0) == words[SP]);
#endif
    CHECK(resume_to_end(child, 0) == W_EXITCODE(37, 0));
    CHECK(*(volatile const long *)&constant == 5);
    CHECK_FAILS(ptrace(PTRACE_CONT, child, 0, 0), ESRCH);
    CHECK_FAILS(ptrace(PTRACE_ATTACH, getpid(), 0, 0), EPERM);
}

static void signals(void)
{
    siginfo_t info;
    pid_t child = fork_traced(PTRACE_O_TRACEEXIT);
    if (!child) {
        signal(SIGUSR2, set_mark);
        raise(SIGTERM);
        raise(SIGWINCH);
        *(volatile char *)mark = 0;
    }
    CHECK(resume_to_stop(child, 0) == SIGTERM);
    CHECK(resume_to_stop(child, 0) == SIGWINCH);
    CHECK(resume_to_stop(child, SIGUSR2) == SIGSEGV);
    CHECK(ptrace(PTRACE_GETSIGINFO, child, 0, &info) == 0 && info.si_addr == (void *)SIGUSR2);
    CHECK(resume_to_stop(child, 0) == SIGSEGV);
    CHECK(resume_to_stop(child, SIGSTOP) == SIGSTOP);
    CHECK_FAILS(ptrace(PTRACE_GETSIGINFO, child, 0, &info), EINVAL);
    CHECK(resume_to_stop(child, 0) == SIGSEGV);
    CHECK(resume_to_stop(child, SIGTERM) == EVENT(EXIT));
    CHECK(resume_to_end(child, 0) == SIGTERM);
}

static void programs(void)
{
    for (int has_event = 0; has_event <= 1; has_event++) {
        pid_t child = fork_traced(has_event ? PTRACE_O_TRACEEXEC : 0);
        if (!child)
            execl(program, program, "exit", NULL);
        CHECK(resume_to_stop(child, 0) == (has_event ? EVENT(EXEC) : SIGTRAP));
        CHECK(resume_to_end(child, 0) == W_EXITCODE(9, 0));
    }

    unsigned long grandchild = 0;
    pid_t child = fork_traced(PTRACE_O_TRACEVFORK | PTRACE_O_TRACEVFORKDONE);
    if (!child) {
        if (!vfork())
            _exit(3);
        _exit(4);
    }
    CHECK(resume_to_stop(child, 0) == EVENT(VFORK) && ptrace(PTRACE_GETEVENTMSG, child, 0, &grandchild) == 0);
    CHECK(next_stop(grandchild) == SIGSTOP && resume_to_end(grandchild, 0) == W_EXITCODE(3, 0));
    CHECK(resume_to_stop(child, 0) == EVENT(VFORK_DONE));
    CHECK(ptrace(PTRACE_KILL, child, 0, 0) == 0 && end_of(child) == SIGKILL);
}

static struct __ptrace_syscall_info next_call_stop(pid_t id)
{
    struct __ptrace_syscall_info info = { 0 };

    CHECK(ptrace(PTRACE_SYSCALL, id, 0, 0) == 0 && next_stop(id) == (SIGTRAP | 0x80));
    CHECK(ptrace(PTRACE_GET_SYSCALL_INFO, id, sizeof info, &info) > 0);
    return info;
}

static void system_calls(void)
{
    unsigned long words[64];
    pid_t child = fork_traced(PTRACE_O_TRACESYSGOOD);
    if (!child) {
        close(1234);
        _exit(getppid());
    }

    struct __ptrace_syscall_info info = next_call_stop(child);
    CHECK(info.op == PTRACE_SYSCALL_INFO_ENTRY && info.entry.nr == SYS_close && info.entry.args[0] == 1234);
    info = next_call_stop(child);
    CHECK(info.op == PTRACE_SYSCALL_INFO_EXIT && info.exit.is_error && info.exit.rval == -EBADF);
    CHECK(next_call_stop(child).entry.nr == SYS_getppid && next_call_stop(child).exit.rval == getpid());
    move_registers(PTRACE_GETREGSET, child, words);
    words[RESULT] = 42;
    move_registers(PTRACE_SETREGSET, child, words);
    CHECK(resume_to_end(child, 0) == W_EXITCODE(42, 0));
}

/* Gives SECCOMP_RET_TRACE, with 7, to close and exit_group. */
static void install_filter(void)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_close, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_exit_group, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE | 7),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0);
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){ 5, filter }) == 0);
}

static void filtered_calls(void)
{
    const long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXIT;
    struct __ptrace_syscall_info info;
    pid_t child = fork_traced(options | PTRACE_O_TRACESECCOMP);
    if (!child) {
        install_filter();
        CHECK_FAILS(close(1234), EBADF);
        CHECK_FAILS(close(1235), ENOSYS);
        raise(SIGSTOP);
        _exit(failures);
    }

    CHECK(resume_to_stop(child, 0) == EVENT(SECCOMP));
    CHECK(ptrace(PTRACE_GET_SYSCALL_INFO, child, sizeof info, &info) > 0 && info.op == PTRACE_SYSCALL_INFO_SECCOMP);
    CHECK(info.seccomp.nr == SYS_close && info.seccomp.args[0] == 1234 && info.seccomp.ret_data == 7);
    CHECK(next_call_stop(child).exit.rval == -EBADF);
    CHECK(ptrace(PTRACE_SETOPTIONS, child, 0, options) == 0 && resume_to_stop(child, 0) == SIGSTOP);
    CHECK(ptrace(PTRACE_SETOPTIONS, child, 0, options | PTRACE_O_TRACESECCOMP) == 0);
    CHECK(resume_to_stop(child, 0) == EVENT(SECCOMP) && resume_to_stop(child, 0) == EVENT(EXIT));
    CHECK(resume_to_end(child, 0) == 0);
}

static void await_sleep(pid_t id)
{
    while (!status_has(id, "S (sleeping)"))
        usleep(100);
}

static void seizing(void)
{
    int ends[2];
    CHECK(pipe(ends) == 0);
    pid_t child = fork();
    if (!child) {
        char byte;
        sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = set_mark }, NULL);
        CHECK_FAILS(read(ends[0], &byte, 1), EINTR);
        _exit(read(ends[0], &byte, 1) == 1 && !failures ? byte : 0);
    }
    await_sleep(child);
    CHECK(ptrace(PTRACE_SEIZE, child, 0, 0) == 0);
    CHECK_FAILS(ptrace(PTRACE_CONT, child, 0, 0), ESRCH);
    CHECK(ptrace(PTRACE_INTERRUPT, child, 0, 0) == 0 && next_stop(child) == EVENT(STOP));
    kill(child, SIGUSR1);
    CHECK(resume_to_stop(child, 0) == SIGUSR1 && ptrace(PTRACE_CONT, child, 0, SIGUSR1) == 0);
    await_sleep(child);
    kill(child, SIGSTOP);
    CHECK(next_stop(child) == SIGSTOP && resume_to_stop(child, SIGSTOP) == (SIGSTOP | PTRACE_EVENT_STOP << 8));
    CHECK(ptrace(PTRACE_LISTEN, child, 0, 0) == 0 && write(ends[1], "x", 1) == 1);
    usleep(1000);
    kill(child, SIGCONT);
    CHECK(next_stop(child) == EVENT(STOP) && resume_to_stop(child, 0) == SIGCONT);
    CHECK(ptrace(PTRACE_DETACH, child, 0, 0) == 0 && end_of(child) == W_EXITCODE('x', 0));
}

/* ---- As LeakSanitizer does, a child that shares the memory stops all of its parent's threads. ---- */

static volatile pid_t threads[3];
static volatile long spins;

static void *spin(void *unused)
{
    threads[1] = gettid();
    while (!mark)
        spins++;
    return unused;
}

static void *doze(void *unused)
{
    threads[2] = gettid();
    CHECK(nanosleep(&(struct timespec){ .tv_nsec = 50000000 }, NULL) == 0);
    while (!mark)
        usleep(1000);
    return unused;
}

/* It leaves the last thread to be detached by its own end. */
static int stop_the_world(void *unused)
{
    for (int i = 0; i < 3; i++)
        CHECK(ptrace(PTRACE_ATTACH, threads[i], 0, 0) == 0 && next_stop(threads[i]) == SIGSTOP);
    long before = spins;
    usleep(1000);
    CHECK(spins == before);
    for (int i = 0; i < 2; i++)
        CHECK(ptrace(PTRACE_DETACH, threads[i], 0, 0) == 0);
    return unused != NULL;
}

static int fail_to_attach(void *unused)
{
    if (geteuid() != 0)
        CHECK_FAILS(ptrace(PTRACE_ATTACH, threads[0], 0, 0), EPERM);
    return unused != NULL;
}

static void run_tracer(int (*tracer)(void *))
{
    static char stack[1 << 16] __attribute__((aligned(16)));

    CHECK(end_of(clone(tracer, stack + sizeof stack, CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_UNTRACED, NULL)) == 0);
}

static void own_threads(void)
{
    pthread_t spinner, sleeper;

    threads[0] = gettid();
    CHECK(prctl(PR_SET_DUMPABLE, 0) == 0 && prctl(PR_GET_DUMPABLE) == 0);
    run_tracer(fail_to_attach);
    CHECK(prctl(PR_SET_DUMPABLE, 1) == 0);
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);

    pthread_create(&spinner, NULL, spin, NULL);
    pthread_create(&sleeper, NULL, doze, NULL);
    while (!threads[1] || !threads[2])
        sched_yield();
    run_tracer(stop_the_world);
    mark = 1;
    pthread_join(spinner, NULL);
    pthread_join(sleeper, NULL);
}

static void step_twice(void)
{
    pid_t child = fork_traced(PTRACE_O_EXITKILL);
    if (!child)
        _exit(puts("not killed") + fflush(stdout));
    CHECK_FAILS(ptrace(PTRACE_SINGLESTEP, child, 0, 0), EIO);
    CHECK_FAILS(ptrace(PTRACE_SINGLESTEP, child, 0, 0), EIO);
    CHECK_FAILS(ptrace(PTRACE_SEIZE, getppid(), 0, 0), ESRCH);
}

int main(int count, char **arguments)
{
    program = arguments[0];
    if (count > 1 && strcmp(arguments[1], "exit") == 0)
        return 9;
    if (count > 1) {
        step_twice();
        return failures;
    }
    memory_and_registers();
    signals();
    programs();
    system_calls();
    filtered_calls();
    seizing();
    own_threads();
    return failures;
}
