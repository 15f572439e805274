/* The host's handlers for SIGSEGV and SIGBUS, which pass on every fault that is not a guest's. */
#include "cpu/guest/host_fault.h"

#include <setjmp.h>
#include <signal.h>
#include <stddef.h>

#include "support/base/alloc.h"

enum {
    SIGNAL_STACK_SIZE = 256 << 10,
};

static const struct host_fault_catcher *volatile current_catcher;
static _Thread_local sigjmp_buf *volatile failed_probe; /* Null unless host_fault_can_read is at work. */
static struct sigaction earlier_segv, earlier_bus;

static void on_fault(int signal, siginfo_t *info, void *context)
{
    const struct host_fault_catcher *catcher = current_catcher;
    bool was_sent = info->si_code <= 0;

    if (!was_sent && failed_probe)
        siglongjmp(*failed_probe, 1);
    if (!was_sent && catcher && catcher->catch_fault(catcher->owner, info->si_addr, context))
        return;

    /* The fault is not ours. Put back the earlier handler, which the access meets when it runs again. */
    sigaction(signal, signal == SIGSEGV ? &earlier_segv : &earlier_bus, NULL);
    if (was_sent)
        raise(signal);
}

static void install(void)
{
    stack_t stack;
    sigaltstack(NULL, &stack);
    if (stack.ss_flags & SS_DISABLE) {
        stack = (stack_t){ .ss_sp = alloc_pages(SIGNAL_STACK_SIZE), .ss_size = SIGNAL_STACK_SIZE };
        sigaltstack(&stack, NULL);
    }

    /* With SA_NODEFER there is no mask to restore, so sigsetjmp needs no system call. */
    struct sigaction action = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER };
    sigaction(SIGSEGV, &action, &earlier_segv);
    sigaction(SIGBUS, &action, &earlier_bus);

    /* If the process was started with these signals blocked, a guest's fault would kill it. */
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    sigaddset(&faults, SIGBUS);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
}

void host_fault_install(void)
{
    struct sigaction current;
    sigaction(SIGSEGV, NULL, &current);
    if (current.sa_sigaction != on_fault)
        install();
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
