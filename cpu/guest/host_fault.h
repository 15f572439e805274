/* Guest accesses are not checked one by one: a bad one faults on the host, and this hands the fault to the engine. */
#pragma once

#include <stdbool.h>

struct host_fault_catcher {
    /*
     * Runs in the signal handler. It declines the fault by returning false. It takes the fault by leaving with
     * siglongjmp, or by changing the signal's context and returning true.
     */
    bool (*catch_fault)(void *owner, void *address, void *context);
    void *owner;
};

/* Installs the handlers and a stack for them, unless they are in place. */
void host_fault_install(void);

/* Sets who is asked about faults from now on, or nobody. A fault that nobody claims is a crash of our own. */
void host_fault_route_to(const struct host_fault_catcher *catcher);

/* Whether a host address is readable. It finds out by trying, with no system call. The handlers must be installed. */
bool host_fault_can_read(const void *address);
