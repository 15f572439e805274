/* Applies RWF_ flags to one transfer. */
#include "sim/linux/files/rw_flags.h"

#include <sys/uio.h>
#include <unistd.h>

/* The flags that are newer than the host's headers may be. RWF_ATOMIC is refused, as most file systems do. */
enum {
    LINUX_RWF_NOAPPEND = 0x20,
    LINUX_RWF_DONTCACHE = 0x80,
};

int rw_flags_check(uint32_t flags)
{
    if (flags &
        ~(RWF_HIPRI | RWF_NOWAIT | RWF_DSYNC | RWF_SYNC | RWF_APPEND | LINUX_RWF_NOAPPEND | LINUX_RWF_DONTCACHE))
        return -EOPNOTSUPP;
    return (flags & RWF_APPEND) && (flags & LINUX_RWF_NOAPPEND) ? -EINVAL : 0;
}

int64_t rw_flags_perform(struct thread *thread, struct io_transfer *transfer, uint32_t flags)
{
    struct file *file = transfer->file;
    int status = file->flags;
    bool writes = transfer->direction == POLLOUT;
    bool flips_append = writes && (flags & (status & O_APPEND ? LINUX_RWF_NOAPPEND : RWF_APPEND));
    int64_t result = flips_append ? file_set_flags(file, status ^ O_APPEND) : 0;
    if (result < 0)
        return result;

    transfer->never_waits |= (flags & RWF_NOWAIT) != 0;
    result = io_transfer_perform(thread, transfer);
    if (flips_append)
        file_set_flags(file, status);
    if (writes && result > 0 && (flags & (RWF_DSYNC | RWF_SYNC)) && file_host_fd(file) >= 0)
        fsync(file->host_fd);
    return result;
}
