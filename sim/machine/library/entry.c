/* Switches a thread between the embedding program's settings and the simulator's. */
#include "sim/machine/library/entry.h"

#include <errno.h>
#include <unistd.h>

#include "cpu/guest/signals/foreign_signals.h"

/* The machines that this thread has entered first and last, and how many entries are open. */
static _Thread_local struct sim *outermost, *innermost;
static _Thread_local unsigned depth;

/*
 * The signals that the host sends for a write to a closed pipe, or past the limit on a file's size, without those in
 * `except`.
 */
static sigset_t signals_of_failed_writes(const sigset_t *except)
{
    static const int numbers[] = { SIGPIPE, SIGXFSZ };
    sigset_t set;

    sigemptyset(&set);
    for (size_t i = 0; i < COUNT(numbers); i++) {
        if (!sigismember(except, numbers[i]))
            sigaddset(&set, numbers[i]);
    }
    return set;
}

static void take_over_thread(struct sim *sim)
{
    host_fault_hold(&sim->outside.faults, sim->signal_stack);

    sigset_t blocked = signals_of_failed_writes(&sim->outside.faults.earlier_mask);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    foreign_signals_expect(!sim->options->process.owns_process);
    sim->outside.locale = uselocale(newlocale(LC_ALL_MASK, "C", NULL));
    fegetenv(&sim->outside.floating_point);
    fesetenv(FE_DFL_ENV);
}

/* Drops the signals that our own writes have raised. One that another process has sent stays pending. */
static void drop_signals_of_failed_writes(const struct sim *sim)
{
    sigset_t set = signals_of_failed_writes(&sim->outside.faults.earlier_mask);
    siginfo_t info;

    while (sigtimedwait(&set, &info, &(struct timespec){ 0 }) > 0) {
        if (info.si_pid != getpid()) {
            /* sigtimedwait has taken the signal, so it is raised again and no longer waited for. */
            raise(info.si_signo);
            sigdelset(&set, info.si_signo);
        }
    }
}

static void give_back_thread(struct sim *sim)
{
    int error_number = errno;

    fesetenv(&sim->outside.floating_point);
    freelocale(uselocale(sim->outside.locale));
    foreign_signals_expect(false);
    drop_signals_of_failed_writes(sim);
    host_fault_release(&sim->outside.faults);
    errno = error_number;
}

jmp_buf *entry_begin(struct entry *entry, struct sim *sim)
{
    jmp_buf *on_failure = alloc_scope_begin(&entry->scope);

    entry->sim = sim;
    entry->outer = innermost;
    innermost = sim;
    if (depth++ == 0) {
        outermost = sim;
        sim->outside.alloc_scope = entry->scope.outer;
        take_over_thread(sim);
    }
    return on_failure;
}

bool entry_end(struct entry *entry, bool ok)
{
    alloc_scope_end(&entry->scope);
    innermost = entry->outer;
    if (--depth == 0)
        give_back_thread(outermost);
    return ok;
}

void entry_abandon(struct sim *sim)
{
    if (depth == 0 || outermost != sim)
        return;
    /* The open entries were in stack frames that longjmp has left, so one made-up entry ends them all. */
    depth = 1;
    entry_end(&(struct entry){ sim, .scope.outer = sim->outside.alloc_scope }, true);
}

bool entry_end_out_of_memory(struct entry *entry)
{
    entry->sim->is_broken = true;
    return entry_end(entry, error_set(&entry->sim->error, OUT_OF_MEMORY_MESSAGE));
}

bool entry_is_from_callback(void)
{
    return depth > 1;
}

void entry_warn(const char *text)
{
    if (innermost->warn)
        innermost->warn(innermost->warn_context, text);
}

static bool check_unbroken(struct sim *sim)
{
    return !sim->is_broken || error_set(&sim->error, "this machine ran out of memory; destroy it, and create another");
}

bool entry_check_unloaded(struct sim *sim)
{
    return check_unbroken(sim) &&
           (!sim->machine || error_set(&sim->error, "a program is loaded already; do this before sim_load"));
}

bool entry_check_loaded(struct sim *sim)
{
    return check_unbroken(sim) && (sim->machine || error_set(&sim->error, "no program is loaded; call sim_load first"));
}

bool entry_check_at_rest(struct sim *sim)
{
    return entry_check_loaded(sim) &&
           (!sim->is_running ||
            error_set(&sim->error, "a callback cannot do this; call sim_pause, and do it once the run has returned"));
}
