/* Blocks and unblocks an embedding program's signals, with a system call only when the state changes. */
#include "cpu/guest/signals/foreign_signals.h"

#include <signal.h>

static _Thread_local bool has_foreign_handlers, are_deferred;
static _Thread_local sigset_t usual_mask;

void foreign_signals_expect(bool are_expected)
{
    foreign_signals_admit();
    has_foreign_handlers = are_expected;
}

void foreign_signals_defer(void)
{
    sigset_t deferred;

    if (!has_foreign_handlers || are_deferred)
        return;
    sigfillset(&deferred);
    sigdelset(&deferred, SIGSEGV);
    sigdelset(&deferred, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &deferred, &usual_mask);
    are_deferred = true;
}

void foreign_signals_admit(void)
{
    if (!are_deferred)
        return;
    are_deferred = false;
    pthread_sigmask(SIG_SETMASK, &usual_mask, NULL);
}
