/* The host's handlers for SIGSEGV and SIGBUS, which pass on every fault that is not a guest's. */
#include "cpu/guest/signals/host_fault.h"

#include <pthread.h>
#include <setjmp.h>
#include <stddef.h>

#include "support/containers/array.h"

/* A signal by which the host reports a bad access, and what the process did with it before we took it over. */
struct fault_signal {
    int number;
    struct sigaction earlier;
};

static struct fault_signal fault_signals[] = { { .number = SIGSEGV }, { .number = SIGBUS } };
static pthread_mutex_t holders_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned holder_count; /* Of all threads. The handlers are in place while it is above 0. */

static _Thread_local const struct host_fault_catcher *volatile current_catcher;
static _Thread_local sigjmp_buf *volatile failed_probe; /* Null unless host_fault_can_read is at work. */

/* Does with a signal what the kernel would have done if our handler were not there. */
static void pass_on(struct fault_signal *signal, siginfo_t *info, void *context, bool was_sent)
{
    struct sigaction action = signal->earlier;

    if (action.sa_handler == SIG_IGN && was_sent)
        return;
    if (action.sa_handler == SIG_IGN || action.sa_handler == SIG_DFL) {
        /* An access faults again when it is retried, and that ends the process. */
        sigaction(signal->number, &action, NULL);
        if (was_sent)
            raise(signal->number);
        return;
    }

    if (action.sa_flags & SA_RESETHAND)
        signal->earlier = (struct sigaction){ .sa_handler = SIG_DFL };
    if (!(action.sa_flags & SA_NODEFER))
        sigaddset(&action.sa_mask, signal->number);
    pthread_sigmask(SIG_BLOCK, &action.sa_mask, NULL); /* The kernel undoes this when our handler returns. */
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(signal->number, info, context);
    else
        action.sa_handler(signal->number);
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    const struct host_fault_catcher *catcher = current_catcher;
    bool was_sent = info->si_code <= 0; /* By kill or the like, and so not a fault. */

    if (!was_sent && failed_probe)
        siglongjmp(*failed_probe, 1);
    if (!was_sent && catcher && catcher->catch_fault(catcher->owner, info->si_addr, context))
        return;
    for (size_t i = 0; i < COUNT(fault_signals); i++) {
        if (fault_signals[i].number == number)
            pass_on(&fault_signals[i], info, context, was_sent);
    }
}

void host_fault_hold(struct host_fault_hold *hold, void *stack)
{
    /* With SA_NODEFER there is no mask to restore, so sigsetjmp needs no system call. */
    const struct sigaction ours = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER };
    sigset_t faults;

    sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = HOST_FAULT_STACK_SIZE }, &hold->earlier_stack);
    sigemptyset(&faults);
    pthread_mutex_lock(&holders_lock);
    for (size_t i = 0; i < COUNT(fault_signals); i++) {
        sigaddset(&faults, fault_signals[i].number);
        if (holder_count == 0)
            sigaction(fault_signals[i].number, &ours, &fault_signals[i].earlier);
    }
    holder_count++;
    pthread_mutex_unlock(&holders_lock);

    /* A fault kills the process if its signal is blocked. */
    pthread_sigmask(SIG_UNBLOCK, &faults, &hold->earlier_mask);
}

/* Puts back the handler that the process had before ours. But if someone has replaced ours since, theirs stays. */
static void give_back(const struct fault_signal *signal)
{
    struct sigaction latest;

    sigaction(signal->number, &signal->earlier, &latest);
    if (latest.sa_sigaction != on_fault)
        sigaction(signal->number, &latest, NULL);
}

void host_fault_release(const struct host_fault_hold *hold)
{
    current_catcher = NULL; /* A failed allocation may have jumped out of a run before that cleared it. */
    pthread_sigmask(SIG_SETMASK, &hold->earlier_mask, NULL);
    pthread_mutex_lock(&holders_lock);
    holder_count--;
    for (size_t i = 0; i < COUNT(fault_signals) && holder_count == 0; i++)
        give_back(&fault_signals[i]);
    pthread_mutex_unlock(&holders_lock);
    sigaltstack(&hold->earlier_stack, NULL);
}

void host_fault_route_to(const struct host_fault_catcher *catcher)
{
    current_catcher = catcher;
}

bool host_fault_can_read(const void *address)
{
    sigjmp_buf on_failure;

    if (sigsetjmp(on_failure, false) != 0) {
        failed_probe = NULL;
        return false;
    }
    failed_probe = &on_failure;
    (void)*(const volatile char *)address;
    failed_probe = NULL;
    return true;
}
