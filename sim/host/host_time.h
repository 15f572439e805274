/* The host's clock, for what sim says of its own speed. No result may depend on it. */
#pragma once

#include <time.h>

static inline double host_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
