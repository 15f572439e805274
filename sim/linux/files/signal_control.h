/* The commands of fcntl and ioctl that make a file send signals. */
#pragma once

#include "sim/os/abi/tables.h"
#include "sim/posix/file/file.h"

extern const struct guest_struct owner_layout;

/* As fcntl on descriptor `number`, for F_SETOWN, F_SETSIG and their kin. */
int64_t signal_control_fcntl(struct thread *thread, struct file *file, int command, uint64_t argument);

/* Whether the request is FIOASYNC, or one that sets or gets a socket's owner. */
bool signal_control_handles(const struct file *file, uint32_t request);

/* For a request that signal_control_handles. */
int signal_control_ioctl(struct thread *thread, int number, struct file *file, const struct ioctl_call *call);
