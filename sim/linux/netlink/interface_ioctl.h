/* The requests of netdevice(7), which any socket takes. Their numbers are the same in every ABI. */
#pragma once

#include "sim/posix/file/file.h"

bool interface_ioctl_handles(const struct file *file, uint32_t request);
int interface_ioctl(struct thread *thread, uint32_t request, uint64_t argument);
