/* Guest accesses are not checked one by one: a bad one faults on the host, and this hands the fault to the engine. */
#pragma once

#include <signal.h>
#include <stdbool.h>

enum {
    HOST_FAULT_STACK_SIZE = 256 << 10,
};

struct host_fault_catcher {
    /*
     * Runs in the signal handler. It declines the fault by returning false. It takes the fault by leaving with
     * siglongjmp, or by changing the signal's context and returning true.
     */
    bool (*catch_fault)(void *owner, void *address, void *context);
    void *owner;
};

/* What a thread had before it took hold of the handlers. */
struct host_fault_hold {
    stack_t earlier_stack;
    sigset_t earlier_mask;
};

/*
 * A thread must hold the handlers while it runs an engine or reads a guest's memory. They use `stack`, which has
 * HOST_FAULT_STACK_SIZE bytes. Releasing them puts back the thread's signal stack and mask, and the process's own
 * handlers once no thread holds ours.
 */
void host_fault_hold(struct host_fault_hold *hold, void *stack);
void host_fault_release(const struct host_fault_hold *hold);

/* Sets who is asked about this thread's faults, or nobody. One that nobody claims goes to the process's own handler. */
void host_fault_route_to(const struct host_fault_catcher *catcher);

/* Whether a host address is readable. It finds out by trying, with no system call. The handlers must be held. */
bool host_fault_can_read(const void *address);
