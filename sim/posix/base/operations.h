/* What sim/posix needs from the system that is built on it. */
#pragma once

struct posix_operations {
    unsigned clock_ticks_per_second; /* The unit of clock_t. */
};
