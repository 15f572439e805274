/* Guest accesses are not checked one by one: a bad one faults on the host, and this hands the fault to the engine. */
#pragma once

#include <stdbool.h>

struct host_fault_catcher {
    /*
     * Runs in the signal handler. It returns false, or leaves by siglongjmp, or changes the context and returns true.
     */
    bool (*catch_fault)(void *owner, void *address, void *context);
    void *owner;
};

/* Installs the handlers and a stack for them, unless they are in place. */
void host_fault_install(void);

/* Sets who is asked about faults from now on, or nobody. A fault that nobody claims is a crash of our own. */
void host_fault_route_to(const struct host_fault_catcher *catcher);

/* Finds out by trying, which takes no system call. The handlers must be installed. */
bool host_fault_can_read(const void *address);
