/* Pseudoterminals and the host's programs. */
#include <pty.h>
#include <termios.h>

static void shell_session(int slave)
{
    CHECK(setsid() > 0);
    CHECK_FAILS(open("/dev/tty", O_RDWR), ENXIO);
    CHECK_FAILS(tcgetpgrp(slave), ENOTTY);
    CHECK(ioctl(slave, TIOCSCTTY, 0) == 0 && tcgetpgrp(slave) == getpid() && tcgetsid(slave) == getpid());

    int status;
    pid_t job = CHILD(setpgid(0, 0), CHECK(yields(slave, "job\n")), sends(slave, "C"), pause());
    CHECK(waitpid(job, &status, WUNTRACED) == job && status == W_STOPCODE(SIGTTIN));
    CHECK(tcsetpgrp(slave, job) == 0 && kill(job, SIGCONT) == 0 && sends(open("/dev/tty", O_RDWR), "B"));
    CHECK(status_of(job) == SIGINT);

    signal(SIGTTOU, SIG_IGN);
    sigset_t set = block(SIGWINCH);
    CHECK(tcsetpgrp(slave, getpid()) == 0 && sends(slave, "D") && sigwaitinfo(&set, NULL) == SIGWINCH);
    if (!failures && sends(slave, "E"))
        pause();
}

static void terminals(void)
{
    int master, slave;
    char name[64];
    struct termios settings;
    signal(SIGINT, SIG_DFL), signal(SIGHUP, SIG_DFL), signal(SIGTTIN, SIG_DFL);
    CHECK(openpty(&master, &slave, name, NULL, NULL) == 0 && isatty(slave) && strcmp(ttyname(slave), name) == 0);
    CHECK(sends(master, "ab\177c\n") && yields(slave, "ac\n") && yields(master, "ab\b \bc\r\n"));

    CHECK(tcgetattr(slave, &settings) == 0);
    struct termios raw = settings;
    cfmakeraw(&raw);
    CHECK(tcsetattr(slave, TCSANOW, &raw) == 0);
    check_bulk_transfer(master, slave);
    raw.c_cc[VMIN] = 0;
    CHECK(tcsetattr(slave, TCSANOW, &raw) == 0 && is_at_end(slave));

    settings.c_lflag &= ~ECHO;
    CHECK(tcsetattr(slave, TCSANOW, &settings) == 0);
    pid_t shell = CHILD(close(master), shell_session(slave));
    CHECK(close(slave) == 0 && yields(master, "B") && sends(master, "job\n") && yields(master, "C"));
    CHECK(sends(master, "\3") && yields(master, "D") && ioctl(master, TIOCSWINSZ, &(struct winsize){ 24, 80 }) == 0);
    CHECK(yields(master, "E") && close(master) == 0 && status_of(shell) == SIGHUP);
}

static pid_t start_shell(const char *command, int input, int output)
{
    return CHILD(dup2(input, 0), dup2(output, 1), execl("/bin/sh", "sh", "-c", command, NULL), _exit(99));
}

static void host_programs(void)
{
    int in[2], out[2], pair[2];
    CHECK(system("exit 3") == W_EXITCODE(3, 0) && status_of(start_shell("kill -TERM $$", 0, 1)) == SIGTERM);

    /* It takes only what it reads of a pipe that already holds data. */
    CHECK(pipe2(in, O_CLOEXEC) == 0 && pipe2(out, O_CLOEXEC) == 0 && sends(in[1], "one\ntwo\n"));
    CHECK(status_of(start_shell("read line; echo got $line", in[0], out[1])) == 0);
    CHECK(yields(out[0], "got one\n") && yields(in[0], "two\n"));

    pid_t id = start_shell("exec cat", in[0], out[1]);
    CHECK(sends(in[1], "ping") && yields(out[0], "ping"));
    check_bulk_transfer(out[0], in[1]);
    CHECK(kill(id, SIGUSR1) == 0 && status_of(id) == SIGUSR1);
    id = start_shell("echo; exec cat", in[0], out[1]);
    CHECK(yields(out[0], "\n") && kill(id, SIGKILL) == 0 && status_of(id) == SIGKILL);
    CHECK(close(out[1]) == 0 && is_at_end(out[0]));

    CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) == 0 && sends(pair[0], "early"));
    id = start_shell("exec cat", pair[1], pair[1]);
    CHECK(yields(pair[0], "early") && shutdown(pair[0], SHUT_WR) == 0 && status_of(id) == 0);

    char directory[256], command[512];
    close_range(3, 6, CLOSE_RANGE_CLOEXEC);
    CHECK(mkdir("place", 0700) == 0 && chdir("place") == 0 && getcwd(directory, sizeof directory));
    umask(027);
    make_file("script", "#!/bin/sh\necho $0 $1 $NAME $(umask) >&7", 0700);
    CHECK(dup2(in[1], 7) == 7);
    CHECK(status_of(CHILD(execle("./script", "x", "word", NULL, echo_environment))) == 0);
    CHECK(yields(in[0], "./script word value 0027\n"));
    snprintf(command, sizeof command, "test -f '%s/script' && ! test -e /dev/fd/3", directory);
    CHECK(system(command) == 0);
    /* These only begin like the fixed directories of a repeatable run. The quotes hide that on the right. */
    CHECK(system("test a/.startup:a/.programs = a/'.'startup:a/'.'programs") == 0);

    CHECK(mkfifo("fifo", 0600) == 0);
    id = start_shell("echo named >fifo", 0, 1);
    CHECK(yields(open("fifo", O_RDONLY), "named\n") && status_of(id) == 0);
}
