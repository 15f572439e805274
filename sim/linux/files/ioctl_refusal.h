/* The requests of ioctl that are not implemented. Their operands may hold guest pointers, so the host cannot have them.
 */
#pragma once

#include "sim/posix/file/file.h"

/* The files that answer a request on Linux. */
enum ioctl_subject {
    IOCTL_FOR_TERMINAL,
    IOCTL_FOR_SOCKET,
    IOCTL_FOR_DISK_FILE, /* A regular file or a directory. */
    IOCTL_FOR_BLOCK_DEVICE,
    IOCTL_FOR_DEVICE,        /* A character device that is no terminal, and is not one such as /dev/null. */
    IOCTL_FOR_RANDOM_DEVICE, /* /dev/random, which shares its kind with /dev/null. */
    IOCTL_FOR_CONSOLE,       /* Only a virtual console, which other terminals are asked for in vain. */
    IOCTL_FOR_SOME_DISKS,    /* Only files on some file systems. The others give EOPNOTSUPP, which programs expect. */
};

struct ioctl_name {
    const char *name;
    enum ioctl_subject subject;
    uint32_t numbers[ABI_COUNT];
};

/* The common ones, ending with one that has no name. */
extern const struct ioctl_name ioctl_names[];

/* Null unless the request is among ioctl_names. */
const struct ioctl_name *ioctl_find_name(enum abi_id abi, uint32_t request);

/* Gives the error for the request. It warns, unless Linux would have refused the request for this file too. */
int ioctl_refuse(struct thread *thread, struct file *file, uint32_t request);
