/* Converts counts of cycles for getrusage and wait. */
#include "sim/posix/base/usage.h"

#include <sys/time.h>

#include "sim/os/time/clock.h"
#include "sim/os/time/kernel_time.h"

void usage_report(const struct kernel *kernel, const struct processor_use *use, struct rusage *usage)
{
    struct split_time time = kernel_time_split(kernel, use);
    struct timespec user = timespec_from_nanoseconds(time.user), system = timespec_from_nanoseconds(time.system);

    TIMESPEC_TO_TIMEVAL(&usage->ru_utime, &user);
    TIMESPEC_TO_TIMEVAL(&usage->ru_stime, &system);
    usage->ru_minflt = (long)use->page_faults;
    usage->ru_maxrss = (long)(use->peak_resident >> 10);
}
