/* Checks each step of a walk against its limits. */
#include "sim/posix/path/fence.h"

#include <ctype.h>
#include <fcntl.h>

#include "sim/host/path_text.h"
#include "sim/posix/disk/inodes.h"

/* The mounts that have virtual files, numbered apart from the others. */
#define PROC_MOUNT UINT64_MAX
#define SYS_MOUNT (UINT64_MAX - 1)

/* A number for the mount that a directory is on. A repeatable guest's mounts are its devices; see disk/inodes.h. */
static uint64_t mount_of(struct thread *thread, const struct path *path)
{
    struct kernel *kernel = kernel_of(thread);
    struct statx status = { 0 };

    if (path_after(path->guest, "/proc"))
        return PROC_MOUNT;
    if (path_after(path->guest, "/sys"))
        return SYS_MOUNT;
    if (kernel->repeatable) {
        const struct inode *inode = inodes_find_at(kernel, AT_FDCWD, path->host);
        return inode ? inode->device : 0;
    }
    statx(AT_FDCWD, path->is_in_sysroot ? "/" : path->host, AT_SYMLINK_NOFOLLOW, STATX_MNT_ID, &status);
    return status.stx_mnt_id;
}

void fence_start(struct thread *thread, struct fence *fence, unsigned limits, const struct path *start)
{
    fence->limits = limits;
    if (limits != 0)
        memcpy(fence->start, start->guest, strlen(start->guest) + 1);
    if (limits & PATH_NO_XDEV)
        fence->mount = mount_of(thread, start);
}

int fence_check_name(const struct fence *fence, const struct path *path, const char *name, size_t *length)
{
    if (!(fence->limits & (PATH_BENEATH | PATH_IN_ROOT)) || *length != 2 || strncmp(name, "..", 2) != 0 ||
        strcmp(path->guest, fence->start) != 0)
        return 0;
    *length = 1;
    return fence->limits & PATH_BENEATH ? -EXDEV : 0;
}

int fence_check_mount(struct thread *thread, const struct fence *fence, const struct path *path)
{
    if (!(fence->limits & PATH_NO_XDEV) || !S_ISDIR(path->type))
        return 0;
    return mount_of(thread, path) == fence->mount ? 0 : -EXDEV;
}

/* A *magic* link stands for a file, whatever its text says. Those of a process, such as /proc/PID/exe, are magic. */
static bool is_magic(const struct path *link)
{
    const char *rest = path_after(link->guest, "/proc");

    return link->virtual_file && rest && isdigit(rest[1]);
}

int fence_check_link(const struct fence *fence, const struct path *path)
{
    if (fence->limits & PATH_NO_LINKS)
        return -ELOOP;
    if (fence->limits == 0 || !is_magic(path))
        return 0;
    return fence->limits & PATH_NO_MAGIC_LINKS ? -ELOOP : -EXDEV;
}
