/*
 * Signals that are sent to the simulator and meant for the program. Under `exec` all the usual ones are. Under
 * `run`, Ctrl-C and its like always end the run, and only SIGUSR1 and SIGUSR2 are passed on.
 */
#pragma once

#include "sim/os/base/kernel.h"

/* Under `exec`, gives the first thread the mask and the ignored signals that we were started with. */
void from_host_inherit(struct thread *thread);
/* Call it after stop_request_listen, some of whose signals it takes over. */
void from_host_listen(struct kernel *kernel);

/* Sends on what has come. One that would kill the first process ends the whole run instead. */
void from_host_forward(struct kernel *kernel);
/* For when nothing else can wake a thread. Waits for a signal, or returns false if the program seems to expect none. */
bool from_host_await(struct kernel *kernel);
