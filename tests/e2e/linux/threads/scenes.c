/* Small scenes whose outcome the test judges from outside. The argument names one. */
#define _GNU_SOURCE

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SEPARATE static __attribute__((noipa))

static pthread_t start(void *(*function)(void *))
{
    pthread_t thread;
    pthread_create(&thread, NULL, function, NULL);
    return thread;
}

static pthread_mutex_t left = PTHREAD_MUTEX_INITIALIZER, right = PTHREAD_MUTEX_INITIALIZER;

SEPARATE void *take_right_first(void *unused)
{
    pthread_mutex_lock(&right);
    pthread_mutex_lock(&left);
    return NULL;
}

SEPARATE void deadlock(void)
{
    pthread_mutex_lock(&left);
    start(take_right_first);
    sleep(1);
    pthread_mutex_lock(&right);
    puts("not reached");
}

SEPARATE void *fault(void *nowhere)
{
    return *(void **)nowhere;
}

static void crash_in_thread(void)
{
    pthread_join(start(fault), NULL);
}

static void crash_in_child(void)
{
    int status;
    if (fork() == 0)
        fault(NULL);
    wait(&status);
    printf("%d\n", WTERMSIG(status));
}

static void *wait_for_ever(void *unused)
{
    pthread_mutex_lock(&left);
    return NULL;
}

static void reach_limits(void)
{
    pthread_attr_t small;
    pthread_t thread;
    sigset_t all;
    int threads = 1, signals = 0, error;

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    while (sigqueue(getpid(), SIGRTMIN, (union sigval){ 0 }) == 0)
        signals++;
    printf("%d signals, then %s\n", signals, strerrorname_np(errno));

    setrlimit(RLIMIT_NPROC, &(struct rlimit){ 300, 300 });
    pthread_mutex_lock(&left);
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 17);
    while ((error = pthread_create(&thread, &small, wait_for_ever, NULL)) == 0)
        threads++;
    printf("%d threads, then %s\n", threads, strerrorname_np(error));
    printf("fork gives %s\n", fork() < 0 ? strerrorname_np(errno) : "a child");
}

static int send_descriptor(int socket, int descriptor)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = { 0 };
    struct iovec byte = { "", 1 };
    struct msghdr message = {
        .msg_iov = &byte,
        .msg_iovlen = 1,
        .msg_control = control,
        .msg_controllen = sizeof control,
    };
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);

    *header = (struct cmsghdr){ CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS };
    memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    return sendmsg(socket, &message, 0);
}

/* Each socket waits inside the next, so closing the last closes them all. */
static void nest_sockets(void)
{
    for (int round = 0; round < 2; round++) {
        int inner = dup(1), ends[2], depth = 0;
        while (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && send_descriptor(ends[0], inner) == 1) {
            close(inner);
            close(ends[0]);
            inner = ends[1];
            depth++;
        }
        printf("%d sockets, then %s\n", depth, strerrorname_np(errno));
        close(inner);
    }
}

static void note_alarm(int number)
{
    printf("signal %d\n", number);
    fflush(stdout);
}

static void ignore_a_timer(void)
{
    signal(SIGALRM, SIG_IGN);
    setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 1000 }, { 0, 1000 } }, NULL);
    sleep(1000000);
    signal(SIGALRM, note_alarm);
    pause();
    signal(SIGALRM, SIG_IGN);
    pause();
}

static void leave_orphans(void)
{
    if (fork() == 0) {
        sleep(1);
        puts("late");
        fflush(stdout);
        pause();
    }
    exit(7);
}

static void stop_and_continue(void)
{
    int status;
    pid_t child = fork();
    if (child == 0)
        exit(sleep(2) + 3);

    sleep(1);
    kill(child, SIGSTOP);
    waitpid(child, &status, WUNTRACED);
    sleep(5);
    printf("stopped by %d, ended %d\n", WSTOPSIG(status), waitpid(child, &status, WNOHANG));
    kill(child, SIGCONT);
    waitpid(child, &status, WCONTINUED);
    printf("continued %d\n", WIFCONTINUED(status));
    wait(&status);
    printf("status %d\n", WEXITSTATUS(status));
}

/* In seconds. */
static double read_counter(void)
{
    uint64_t ticks;
    unsigned long frequency;
#if defined __aarch64__
    __asm__ volatile("mrs %0, cntvct_el0; mrs %1, cntfrq_el0" : "=r"(ticks), "=r"(frequency));
#elif defined __arm__
    __asm__ volatile("mrrc p15, 1, %Q0, %R0, c14; mrc p15, 0, %1, c14, c0, 0" : "=r"(ticks), "=r"(frequency));
#else
    ticks = __builtin_ppc_get_timebase();
    frequency = 1000000 * atol(getenv("MHZ"));
#endif
    return (double)ticks / frequency;
}

static void *sleep_for_an_hour(void *unused)
{
    return (void *)(long)sleep(3600);
}

static void sleep_side_by_side(void)
{
    pthread_t other = start(sleep_for_an_hour);
    struct timespec now;

    sleep(1800);
    pthread_join(other, NULL);
    clock_gettime(CLOCK_MONOTONIC, &now);
    printf("%ld %.0f %ld\n", (long)now.tv_sec, read_counter(), (long)(clock() / CLOCKS_PER_SEC));
}

static volatile sig_atomic_t ticks;
static sigjmp_buf escape;

SEPARATE void tick(int number)
{
    ticks++;
}

SEPARATE void busy(void)
{
    while (ticks < 50)
        continue;
}

SEPARATE void jump_out(int number)
{
    siglongjmp(escape, 1);
}

SEPARATE void afterwards(void)
{
    for (volatile int i = 0; i < 1000; i++)
        continue;
}

SEPARATE void escape_from_handlers(void)
{
    for (volatile int i = 0; i < 10; i++) {
        if (!sigsetjmp(escape, 1))
            fault(NULL);
    }
    afterwards();
}

/* The alternate stack lies above the code that it interrupts. */
SEPARATE void handle_signals(void)
{
    char stack[1 << 15];

    signal(SIGALRM, tick);
    setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 10 }, { 0, 10 } }, NULL);
    busy();
    setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL);

    sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
    sigaction(SIGSEGV, &(struct sigaction){ .sa_handler = jump_out, .sa_flags = SA_ONSTACK }, NULL);
    escape_from_handlers();
    printf("%d\n", ticks);
}

static void await_host(void)
{
    signal(SIGUSR1, tick);
    signal(SIGTERM, tick);
    puts("ready");
    fflush(stdout);
    while (!ticks)
        usleep(1000);
    puts("handled");
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
        { "deadlock", deadlock },        { "thread-crash", crash_in_thread }, { "child-crash", crash_in_child },
        { "limits", reach_limits },      { "orphans", leave_orphans },        { "stop", stop_and_continue },
        { "sleep", sleep_side_by_side }, { "handlers", handle_signals },      { "host", await_host },
        { "nest", nest_sockets },        { "ignored-timer", ignore_a_timer },
    };

    for (size_t i = 0; i < sizeof scenes / sizeof scenes[0]; i++)
        if (strcmp(argv[1], scenes[i].name) == 0)
            scenes[i].play();
    return 0;
}
