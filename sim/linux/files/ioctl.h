/* The requests of ioctl, nearly all of which are for terminals. PowerPC has its own numbers and its own termios. */
#pragma once

#include "sim/os/abi/tables.h"
#include "sim/posix/file/file.h"

enum {
    IOCTL_NO_NUMBER = 0, /* In an ABI that lacks the request. */
};

struct ioctl_request {
    struct guest_flag number;
    enum ioctl_direction direction;
    const struct guest_struct *layout; /* Of its operand, or null. */
};

/* The requests that we know, ending with one that has no name. */
extern const struct ioctl_request ioctl_requests[];

/* The flags of c_iflag, c_oflag, c_cflag and c_lflag. */
extern const struct guest_flags terminal_modes[4];

/* Null if it is neither among ioctl_requests nor among the ioctl_names of ioctl_refusal.h. */
const char *ioctl_name(enum abi_id abi, uint32_t request);

/* Carries out a request on descriptor `number`, which refers to the file. */
int64_t ioctl_perform(struct thread *thread, int number, struct file *file, uint32_t request, uint64_t argument);
