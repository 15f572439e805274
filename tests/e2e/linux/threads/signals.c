/* Handlers, masks, waits and timers, as signal(7) and the pages of each call describe them. */
#include "reference.h"

#include <linux/futex.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t runs;
static siginfo_t seen[8];
static sigset_t mask_inside;

static void note(int number, siginfo_t *info, void *context)
{
    seen[runs++ % 8] = *info;
    sigprocmask(SIG_BLOCK, NULL, &mask_inside);
}

static void count(int number)
{
    runs++;
}

static sigset_t set_of(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    return set;
}

static void set_blocked(int how, int number)
{
    sigset_t set = set_of(number);
    CHECK(sigprocmask(how, &set, NULL) == 0);
}

static int is_blocked(int number)
{
    sigset_t set;
    sigprocmask(SIG_BLOCK, NULL, &set);
    return sigismember(&set, number);
}

static void handle(int number, int flags)
{
    struct sigaction action = { .sa_sigaction = note,
                                .sa_flags = SA_SIGINFO | flags,
                                .sa_mask = set_of(SIGRTMIN + 20) };
    CHECK(sigaction(number, &action, NULL) == 0);
    runs = 0;
}

static void tick_every(int which, long microseconds)
{
    CHECK(setitimer(which, &(struct itimerval){ { 0, microseconds }, { 0, microseconds } }, NULL) == 0);
}

static void handlers_learn_the_sender(void)
{
    handle(SIGUSR1, 0);
    kill(getpid(), SIGUSR1);
    raise(SIGUSR1);
    sigqueue(getpid(), SIGUSR1, (union sigval){ .sival_int = 42 });
    CHECK(runs == 3 && seen[0].si_signo == SIGUSR1 && seen[0].si_pid == getpid() && seen[0].si_uid == getuid());
    CHECK(seen[0].si_code == SI_USER && seen[1].si_code == SI_TKILL && seen[2].si_code == SI_QUEUE);
    CHECK(seen[2].si_value.sival_int == 42);
    CHECK_FAILS(kill(getpid(), 65), EINVAL);
    CHECK_FAILS(tgkill(0, gettid(), 0), EINVAL);
    CHECK(syscall(SYS_tkill, gettid(), SIGUSR1) == 0 && runs == 4);
    CHECK_FAILS(sigaction(SIGKILL, &(struct sigaction){ .sa_handler = count }, NULL), EINVAL);
}

static void flags_shape_the_mask_and_the_action(void)
{
    struct sigaction after;

    handle(SIGUSR1, 0);
    set_blocked(SIG_BLOCK, SIGRTMIN + 9);
    raise(SIGUSR1);
    CHECK(sigismember(&mask_inside, SIGUSR1) && sigismember(&mask_inside, SIGRTMIN + 20));
    CHECK(!is_blocked(SIGUSR1) && !is_blocked(SIGRTMIN + 20) && is_blocked(SIGRTMIN + 9));

    signal(SIGUSR1, count); /* Another frame on the 32-bit ABIs, which must keep both words of the mask too. */
    raise(SIGUSR1);
    CHECK(runs == 2 && !is_blocked(SIGUSR1) && is_blocked(SIGRTMIN + 9));
    set_blocked(SIG_UNBLOCK, SIGRTMIN + 9);

    handle(SIGUSR1, SA_NODEFER | SA_RESETHAND);
    raise(SIGUSR1);
    sigaction(SIGUSR1, NULL, &after);
    CHECK(runs == 1 && !sigismember(&mask_inside, SIGUSR1) && after.sa_handler == SIG_DFL);
}

static void only_real_time_signals_queue(void)
{
    const int numbers[] = { SIGUSR1, SIGRTMIN };
    sigset_t pending;

    for (int i = 0; i < 2; i++) {
        handle(numbers[i], 0);
        set_blocked(SIG_BLOCK, numbers[i]);
        for (int value = 1; value <= 3; value++)
            sigqueue(getpid(), numbers[i], (union sigval){ .sival_int = value });
        CHECK(runs == 0 && sigpending(&pending) == 0 && sigismember(&pending, numbers[i]));
        set_blocked(SIG_UNBLOCK, numbers[i]);
        CHECK(runs == (i == 0 ? 1 : 3));
        for (int run = 0; run < runs; run++)
            CHECK(seen[run].si_value.sival_int == run + 1);
    }

    set_blocked(SIG_BLOCK, SIGUSR1);
    raise(SIGUSR1);
    signal(SIGUSR1, SIG_IGN);
    CHECK(sigpending(&pending) == 0 && !sigismember(&pending, SIGUSR1));
    set_blocked(SIG_UNBLOCK, SIGUSR1);
}

static void waits_take_signals(void)
{
    sigset_t set = set_of(SIGUSR2), nothing;
    siginfo_t info;

    handle(SIGUSR2, 0);
    set_blocked(SIG_BLOCK, SIGUSR2);
    CHECK_FAILS(sigtimedwait(&set, &info, &(struct timespec){ 0, 1000 }), EAGAIN);
    sigqueue(getpid(), SIGUSR2, (union sigval){ .sival_ptr = &info });
    CHECK(sigwaitinfo(&set, &info) == SIGUSR2 && info.si_value.sival_ptr == &info && runs == 0);

    raise(SIGUSR2);
    sigemptyset(&nothing);
    CHECK_FAILS(sigsuspend(&nothing), EINTR);
    CHECK(runs == 1 && is_blocked(SIGUSR2));
    set_blocked(SIG_UNBLOCK, SIGUSR2);
}

static int word;

static void change_word_at_third_run(int number)
{
    word = ++runs >= 3;
}

static void only_some_calls_restart(void)
{
    struct timespec left = { 0 };

    handle(SIGALRM, 0);
    tick_every(ITIMER_REAL, 2000);
    CHECK_FAILS(syscall(SYS_futex, &word, FUTEX_WAIT, 0, NULL), EINTR);
    CHECK_FAILS(pause(), EINTR);
    CHECK(seen[0].si_code == SI_KERNEL);

    runs = 0;
    sigaction(SIGALRM, &(struct sigaction){ .sa_handler = change_word_at_third_run, .sa_flags = SA_RESTART }, NULL);
    CHECK_FAILS(syscall(SYS_futex, &word, FUTEX_WAIT, 0, NULL), EAGAIN);
    CHECK_FAILS(nanosleep(&(struct timespec){ 1000, 0 }, &left), EINTR);
    CHECK(left.tv_sec > 900 && left.tv_sec <= 1000);
    tick_every(ITIMER_REAL, 0);
}

static void timers_report_and_interrupt_busy_code(void)
{
    struct itimerval setting;

    CHECK(alarm(1000) == 0 && getitimer(ITIMER_REAL, &setting) == 0 && setting.it_value.tv_sec > 900);
    CHECK(alarm(0) > 900 && getitimer(ITIMER_REAL, &setting) == 0 && !timerisset(&setting.it_value));
    CHECK_FAILS(setitimer(ITIMER_REAL, &(struct itimerval){ .it_value = { 0, 1000000 } }, NULL), EINVAL);

    handle(SIGPROF, 0);
    tick_every(ITIMER_PROF, 100);
    while (runs < 3)
        continue;
    tick_every(ITIMER_PROF, 0);
}

static void a_timer_counts_the_periods_that_it_missed(void)
{
    struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN + 1, .sigev_value.sival_int = 7 };
    struct itimerspec setting = { { 0, 1000000 }, { 0, 1000000 } };
    sigset_t set = set_of(event.sigev_signo);
    siginfo_t info;
    timer_t timer;

    handle(event.sigev_signo, 0);
    set_blocked(SIG_BLOCK, event.sigev_signo);
    CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 && timer_settime(timer, 0, &setting, NULL) == 0);
    usleep(10500);
    CHECK(sigwaitinfo(&set, &info) == event.sigev_signo && info.si_code == SI_TIMER && info.si_value.sival_int == 7);
    CHECK(timer_getoverrun(timer) >= 9);
    CHECK(timer_gettime(timer, &setting) == 0 && setting.it_interval.tv_nsec == 1000000);
    CHECK(timer_delete(timer) == 0);
    CHECK_FAILS(timer_gettime(timer, &setting), EINVAL);
}

/* The C library gives the kernel a restorer on some ABIs, and never makes the calls from before real-time signals. */
static void raw_calls_work(void)
{
    unsigned long action[5] = { (unsigned long)count, SA_SIGINFO };

    runs = 0;
    CHECK(syscall(SYS_rt_sigaction, SIGUSR1, action, NULL, 8) == 0 && raise(SIGUSR1) == 0 && runs == 1);
#if __SIZEOF_LONG__ == 4
    unsigned long old_action[4] = { (unsigned long)count }, mask = 1 << (SIGUSR1 - 1), pending;
    CHECK(syscall(SYS_sigaction, SIGUSR1, old_action, NULL) == 0);
    CHECK(syscall(SYS_sigprocmask, SIG_BLOCK, &mask, NULL) == 0 && raise(SIGUSR1) == 0);
    CHECK(syscall(SYS_sigpending, &pending) == 0 && pending == mask && runs == 1);
    if (!is_under_qemu) {
        CHECK_FAILS(syscall(SYS_sigsuspend, 0, 0, 0), EINTR);
        CHECK(runs == 2 && is_blocked(SIGUSR1));
    }
#endif
}

int main(void)
{
    handlers_learn_the_sender();
    flags_shape_the_mask_and_the_action();
    only_real_time_signals_queue();
    waits_take_signals();
    only_some_calls_restart();
    timers_report_and_interrupt_busy_code();
    a_timer_counts_the_periods_that_it_missed();
    raw_calls_work();
    return failures;
}
