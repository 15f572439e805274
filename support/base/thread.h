/* Host threads that work beside the one that runs the guest. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/*
 * Starts a thread with all signals blocked, so that it takes none that is meant for another. False if the host refuses,
 * or has only one processor for this process.
 */
bool thread_start_helper(pthread_t *thread, void *(*work)(void *context), void *context);
