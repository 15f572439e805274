/* /proc/sysvipc, and the limits on System V's objects and POSIX's queues. */
#pragma once

#include "sim/posix/path/virtual_files.h"

void procfs_print_semaphore_sets(FILE *out, const struct subject *subject);
void procfs_print_message_queues(FILE *out, const struct subject *subject);
void procfs_print_segments(FILE *out, const struct subject *subject);

void procfs_print_semaphore_limits(FILE *out, const struct subject *subject);
/* Both shmmax and shmall. */
void procfs_print_shared_memory_limit(FILE *out, const struct subject *subject);
