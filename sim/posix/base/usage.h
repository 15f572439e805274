/* Processor time, in the forms that POSIX reports it. */
#pragma once

#include "sim/os/base/kernel.h"

/* Sets the two times and the minor faults of a `struct rusage`. */
void usage_report(const struct kernel *kernel, const struct processor_use *use, struct rusage *usage);
