/*
 * Requests from outside to end a run: the time limit, or a signal that would kill us. Once one is made, any host call
 * that blocks soon fails with EINTR, and code that would retry it must look here first.
 */
#pragma once

#include <stdbool.h>

/* Starts to catch the signals. `timeout` is in host seconds, or 0 for none. */
void stop_request_listen(double timeout);

/* Requests the end of the run, as if this host signal had come. */
void stop_request_make(int number);

/* The host signal that made the first request, SIGALRM for the time limit, or 0 if there is none. */
int stop_request_signal(void);

/* After a host call has failed: whether a signal interrupted it, and no request has been made. */
bool stop_request_allows_retry(void);

/* Stops interrupting host calls. The signals are still caught, so that a second Ctrl-C cannot lose the profile. */
void stop_request_finish(void);
