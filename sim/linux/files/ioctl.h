/* The requests of ioctl, nearly all of which are for terminals. PowerPC has its own numbers and its own termios. */
#pragma once

#include "sim/os/abi/tables.h"
#include "sim/posix/file/file.h"

enum ioctl_operand {
    IOCTL_VALUE,
    IOCTL_IN,
    IOCTL_OUT,
    IOCTL_JOBS, /* About sessions and groups, of which the host knows nothing. */
};

struct ioctl_request {
    struct guest_flag number;
    enum ioctl_operand operand;
    const struct guest_struct *layout;
};

/* Ending with one that has no name. */
extern const struct ioctl_request ioctl_requests[];
/* Of c_iflag, c_oflag, c_cflag and c_lflag. */
extern const struct guest_flags terminal_modes[4];

/* The host's number for a guest's request, or 0 if we do not know it. */
uint32_t ioctl_to_host(enum abi_id abi, uint32_t request);

/* The `ioctl` operation of a host file. It passes on known requests only, since others may hold pointers. */
int64_t terminal_ioctl(struct thread *thread, struct file *file, uint32_t request, uint64_t argument);
/* For a read that has found nothing: parks, or gives 0 or -EAGAIN, as the terminal's settings say. */
int terminal_await_input(struct thread *thread, struct file *file);
