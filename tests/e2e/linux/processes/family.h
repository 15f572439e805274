/* Making, replacing and waiting for processes. */
#include <sched.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/times.h>

static int global = 1;

static void forking(void)
{
    pid_t parent = getpid();
    int *heap = malloc(1 << 20), stack = 1, fd = open("forked", O_RDWR | O_CREAT, 0600);
    char *wiped = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    heap[100000] = wiped[0] = 1;
    madvise(wiped, PAGE, MADV_WIPEONFORK);
    umask(022);
    pid_t id = CHILD({
        CHECK(getppid() == parent && getpid() != parent && global + heap[100000] + stack == 3 && wiped[0] == 0);
        global = heap[100000] = stack = 2;
        CHECK(sends(fd, "abc") && close(fd) == 0 && chdir("/") == 0 && umask(0) == 022);
        _exit(failures ? 1 : 42);
    });
    CHECK(status_of(id) == W_EXITCODE(42, 0));
    CHECK(global + heap[100000] + stack == 3 && lseek(fd, 0, SEEK_CUR) == 3);
    CHECK(access("forked", F_OK) == 0 && umask(022) == 022);
    CHECK_FAILS(wait(NULL), ECHILD);
    CHECK(status_of(CHILD(*(volatile int *)8 = 0)) % 128 == SIGSEGV);
}

static int share_files(void *fd)
{
    return close(*(int *)fd) + chdir("..");
}

static int exit_with_5(void *unused)
{
    return 5;
}

static void cloning(void)
{
    static volatile int shared;
    pid_t id = vfork();
    if (id == 0) {
        nap();
        shared = 7;
        _exit(0);
    }
    CHECK(shared == 7 && status_of(id) == 0);

    static char stack[65536] __attribute__((aligned(16)));
    int fd = dup(0), status;
    CHECK(mkdir("inner", 0700) == 0 && chdir("inner") == 0);
    id = clone(share_files, stack + sizeof stack / 2, CLONE_FILES | CLONE_FS, &fd);
    CHECK_FAILS(waitpid(id, &status, 0), ECHILD);
    CHECK(waitpid(id, &status, __WCLONE) == id && status == 0 && rmdir("inner") == 0);
    CHECK_FAILS(close(fd), EBADF);

    /* Whichever signal a child ends with, it says which child that was. */
    siginfo_t info;
    sigset_t set = block(SIGUSR1);
    id = clone(exit_with_5, stack + sizeof stack / 2, SIGUSR1, NULL);
    CHECK(sigwaitinfo(&set, &info) == SIGUSR1 && info.si_code == CLD_EXITED);
    CHECK(info.si_pid == id && info.si_status == 5);
    CHECK(waitpid(id, &status, __WCLONE) == id && sigprocmask(SIG_UNBLOCK, &set, NULL) == 0);
}

static void waiting(void)
{
    int status;
    siginfo_t info;
    sigset_t set = block(SIGCHLD);
    pid_t id = CHILD(for (;;) pause());
    CHECK(waitpid(id, &status, WNOHANG) == 0);
    CHECK(waitid(P_ALL, 0, &info, WEXITED | WNOHANG) == 0 && info.si_pid == 0);
    CHECK(kill(id, SIGSTOP) == 0 && waitpid(id, &status, WUNTRACED) == id && status == W_STOPCODE(SIGSTOP));
    CHECK(sigwaitinfo(&set, &info) == SIGCHLD && info.si_code == CLD_STOPPED && info.si_pid == id);
    CHECK(kill(id, SIGCONT) == 0 && waitpid(id, &status, WCONTINUED) == id && WIFCONTINUED(status));
    CHECK(kill(id, SIGTERM) == 0 && waitid(P_PID, id, &info, WEXITED | WNOWAIT) == 0);
    CHECK(info.si_signo == SIGCHLD && info.si_code == CLD_KILLED && info.si_status == SIGTERM && info.si_pid == id);
    CHECK(kill(id, 0) == 0 && status_of(id) == SIGTERM);
    CHECK_FAILS(kill(id, 0), ESRCH);
    sigprocmask(SIG_UNBLOCK, &set, NULL);

    catch_signal(SIGCHLD, SA_RESTART);
    struct rusage own, all;
    id = CHILD(while (clock() < 100));
    CHECK(wait4(id, &status, 0, &own) == id && signals_seen == 1 && getrusage(RUSAGE_CHILDREN, &all) == 0);
    CHECK(own.ru_utime.tv_usec + own.ru_stime.tv_usec > 0 && all.ru_utime.tv_usec + all.ru_stime.tv_usec > 0);

    signal(SIGCHLD, SIG_IGN);
    CHILD(nap());
    CHECK_FAILS(wait(NULL), ECHILD);
    signal(SIGCHLD, SIG_DFL);
}

static void process_descriptors(void)
{
    siginfo_t info;
    pid_t id = CHILD(pause());
    int fd = syscall(SYS_pidfd_open, id, 0);
    CHECK(events_of(fd, 0) == 0 && syscall(SYS_pidfd_send_signal, fd, SIGKILL, NULL, 0) == 0);
    CHECK(events_of(fd, -1) & POLLIN);
    CHECK(waitid(P_PIDFD, fd, &info, WEXITED) == 0 && info.si_pid == id && info.si_status == SIGKILL);
    CHECK_FAILS(syscall(SYS_pidfd_send_signal, fd, SIGKILL, NULL, 0), ESRCH);
    close(fd);
}

static void orphans(void)
{
    int ready[2], status, adopts = 0;
    signal(SIGUSR1, SIG_DFL);
    CHECK(pipe(ready) == 0 && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
    CHECK(prctl(PR_GET_CHILD_SUBREAPER, &adopts) == 0 && adopts == 1);
    pid_t id = CHILD({
        CHILD(prctl(PR_SET_PDEATHSIG, SIGUSR1), sends(ready[1], "x"), pause());
        CHECK(yields(ready[0], "x"));
    });
    CHECK(status_of(id) == 0 && wait(&status) > 0 && status == SIGUSR1);

    /* A stopped group that loses its shell is hung up. Under nohup it would not care. */
    signal(SIGHUP, SIG_DFL);
    id = CHILD({
        setsid();
        pid_t job = CHILD(setpgid(0, 0), raise(SIGSTOP), pause());
        CHECK(waitpid(job, &status, WUNTRACED) == job);
    });
    CHECK(status_of(id) == 0 && wait(&status) > 0 && status == SIGHUP);

    /* One that has none is not stopped by the terminal's signals. */
    id = CHILD(setsid(), raise(SIGTSTP), raise(SIGTTIN), raise(SIGTTOU));
    CHECK(waitpid(id, &status, WUNTRACED) == id && status == 0);
    close_both(ready);
}

static void groups(void)
{
    pid_t leader = CHILD(pause()), member = CHILD(pause());
    CHECK(setpgid(leader, 0) == 0 && setpgid(member, leader) == 0 && getpgid(member) == leader);
    CHECK(getsid(member) == getsid(0));
    CHECK_FAILS(setpgid(member, member + 1000), EPERM);
    CHECK_FAILS(waitpid(0, NULL, WNOHANG), ECHILD);
    CHECK(kill(-leader, SIGTERM) == 0 && waitpid(-leader, NULL, 0) > 0 && waitpid(-leader, NULL, 0) > 0);
    CHECK(status_of(CHILD({
              CHECK(setsid() == getpid() && getsid(0) == getpid() && getpgrp() == getpid());
              CHECK_FAILS(setsid(), EPERM);
              CHECK_FAILS(setpgid(0, 0), EPERM);
          })) == 0);
}

/* What `main` does with "echo". */
static void echo(char **arguments)
{
    struct sigaction caught, ignored;
    sigaction(SIGUSR1, NULL, &caught);
    sigaction(SIGUSR2, NULL, &ignored);
    CHECK(caught.sa_handler == SIG_DFL && ignored.sa_handler == SIG_IGN && gettid() == getpid());
    CHECK_FAILS(fcntl(20, F_GETFD), EBADF);
    while (*++arguments)
        dprintf(21, "%s,", *arguments);
    dprintf(21, "%s;", getenv("NAME"));
}

static char *echo_arguments[] = { "name", "echo", "two words", NULL }, *echo_environment[] = { "NAME=value", NULL };

static void *replace_program(void *unused)
{
    execve(SELF, echo_arguments, echo_environment);
    _exit(1);
}

static void executing(void)
{
    int out[2], program = open(SELF, O_RDONLY | O_CLOEXEC);
    CHECK(pipe(out) == 0 && dup3(out[1], 20, O_CLOEXEC) == 20 && dup2(out[1], 21) == 21);
    catch_signal(SIGUSR1, 0);
    signal(SIGUSR2, SIG_IGN);

    pid_t id;
    CHECK(status_of(CHILD(replace_program(NULL))) == 0 && yields(out[0], "echo,two words,value;"));
    CHECK(status_of(CHILD(pthread_create(&(pthread_t){ 0 }, NULL, replace_program, NULL), pause())) == 0);
    CHECK(yields(out[0], "echo,two words,value;"));
    CHECK(status_of(CHILD(fexecve(program, echo_arguments, echo_environment), _exit(1))) == 0);
    CHECK(yields(out[0], "echo,two words,value;"));
    CHECK(posix_spawn(&id, SELF, NULL, NULL, echo_arguments, echo_environment) == 0 && status_of(id) == 0);
    CHECK(yields(out[0], "echo,two words,value;"));
    CHECK(posix_spawn(&id, "missing", NULL, NULL, echo_arguments, echo_environment) == ENOENT);

    make_file("inner", "#! " SELF " \techo \nignored", 0700);
    make_file("outer", "#!./inner one  argument", 0700);
    CHECK(status_of(CHILD(execle("outer", "name", "last", NULL, echo_environment), _exit(1))) == 0);
    CHECK(yields(out[0], "echo,./inner,one  argument,outer,last,value;"));

    static char huge[200000];
    memset(huge, 'x', sizeof huge - 1);
    make_file("plain", "echo\n", 0700);
    make_file("data", "#!/bin/sh\n", 0600);
    make_file("lost", "#!/missing\n", 0700);
    make_file("loop", "#!./loop\n", 0700);
    CHECK_FAILS(execl("plain", "plain", NULL), ENOEXEC);
    CHECK_FAILS(execl("data", "data", NULL), EACCES);
    CHECK_FAILS(execl(".", ".", NULL), EACCES);
    CHECK_FAILS(execl("lost", "lost", NULL), ENOENT);
    CHECK_FAILS(execl("loop", "loop", NULL), ELOOP);
    CHECK_FAILS(execl(SELF, "name", huge, NULL), E2BIG);
    CHECK_FAILS(execl(SELF, "name", (char *)8, NULL), EFAULT);
    CHECK(fcntl(20, F_GETFD) == FD_CLOEXEC);
    close_both(out);
    close_range(20, 21, 0);
}

static void family(void)
{
    forking();
    cloning();
    waiting();
    process_descriptors();
    groups();
    executing();
    orphans();
}
