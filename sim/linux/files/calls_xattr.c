/* System calls for extended attributes. Each handler's arguments begin with dirfd, a path and the flags for that. */
#include "sim/linux/files/extensible.h"
#include "sim/linux/syscall/row.h"
#include "sim/posix/fs/xattrs.h"

/* Linux's struct xattr_args. */
struct xattr_request {
    uint64_t value;
    uint32_t size, flags;
};

static struct path_at target_of(const struct argument *arg)
{
    return path_argument(arg, arg[2].value);
}

static int64_t get(struct thread *thread, const struct argument *arg, uint64_t address, uint64_t size)
{
    size = MIN(size, XATTR_SIZE_MAX);
    size_t room = memory_span(memory_of(thread), address, size, MEMORY_WRITE);
    void *value = memory_host(memory_of(thread), address, room, MEMORY_WRITE);
    int64_t result = xattrs_get(thread, target_of(arg), arg[3].text, value, room);

    return room < size && (result == -ERANGE || result > (int64_t)room) ? -EFAULT : result;
}

static int64_t set(struct thread *thread, const struct argument *arg, uint64_t address, uint64_t size, int flags)
{
    const void *value = memory_host(memory_of(thread), address, size, MEMORY_READ);

    if (!value && size > 0 && size <= XATTR_SIZE_MAX)
        return -EFAULT;
    return xattrs_set(thread, target_of(arg), arg[3].text, value, size, flags);
}

static int64_t sys_getxattr(struct thread *thread, const struct argument *arg)
{
    return get(thread, arg, arg[4].raw, arg[5].raw);
}

static int64_t sys_setxattr(struct thread *thread, const struct argument *arg)
{
    return set(thread, arg, arg[4].raw, arg[5].raw, (int)arg[6].value);
}

static int64_t sys_getxattrat(struct thread *thread, const struct argument *arg)
{
    struct xattr_request request = { 0 };
    int error = extensible_read(thread, &arg[4], &request);
    if (error < 0)
        return error;
    return request.flags != 0 ? -EINVAL : get(thread, arg, request.value, request.size);
}

static int64_t sys_setxattrat(struct thread *thread, const struct argument *arg)
{
    struct xattr_request request = { 0 };
    int error = extensible_read(thread, &arg[4], &request);

    return error < 0 ? error : set(thread, arg, request.value, request.size, (int)request.flags);
}

static int64_t sys_listxattr(struct thread *thread, const struct argument *arg)
{
    return xattrs_get_names(thread, target_of(arg), arg[3].data, arg[4].value);
}

static int64_t sys_removexattr(struct thread *thread, const struct argument *arg)
{
    return xattrs_remove(thread, target_of(arg), arg[3].text);
}

/* clang-format off */
static const struct guest_field request_fields[] = {
    FIELD(struct xattr_request, value, AT(0, 8)),
    FIELD(struct xattr_request, size,  AT(8, 4)),
    FIELD(struct xattr_request, flags, AT(12, 4)),
};
static const struct guest_struct request_layout = { .sizes = { EVERYWHERE(16) }, ROWS(request_fields) };

/* The four ways to name the file. */
#define BY_PATH       IMPLIED(dirfd, AT_FDCWD), STRING(path), IMPLIED(at_flags, 0)
#define BY_LINK       IMPLIED(dirfd, AT_FDCWD), STRING(path), IMPLIED(at_flags, AT_SYMLINK_NOFOLLOW)
#define BY_DESCRIPTOR FD(fd), IMPLIED(path, 0), IMPLIED(at_flags, AT_EMPTY_PATH)
#define BY_DIRECTORY  DIRFD(dirfd), STRING_OR_NULL(path), HEX(at_flags)

static const struct syscall rows[] = {
    SYSCALL(getxattr,      sys_getxattr,    BY_PATH,       STRING(name), BYTES_OUT(value), SIZE(size)),
    SYSCALL(lgetxattr,     sys_getxattr,    BY_LINK,       STRING(name), BYTES_OUT(value), SIZE(size)),
    SYSCALL(fgetxattr,     sys_getxattr,    BY_DESCRIPTOR, STRING(name), BYTES_OUT(value), SIZE(size)),
    SYSCALL(getxattrat,    sys_getxattrat,  BY_DIRECTORY,  STRING(name), POINTER_TO(args, request_layout), SIZE(size)),
    SYSCALL(setxattr,      sys_setxattr,    BY_PATH,       STRING(name), BYTES_IN(value), SIZE(size), HEX(flags)),
    SYSCALL(lsetxattr,     sys_setxattr,    BY_LINK,       STRING(name), BYTES_IN(value), SIZE(size), HEX(flags)),
    SYSCALL(fsetxattr,     sys_setxattr,    BY_DESCRIPTOR, STRING(name), BYTES_IN(value), SIZE(size), HEX(flags)),
    SYSCALL(setxattrat,    sys_setxattrat,  BY_DIRECTORY,  STRING(name), POINTER_TO(args, request_layout), SIZE(size)),
    SYSCALL(listxattr,     sys_listxattr,   BY_PATH,       BYTES_OUT(list), SIZE(size)),
    SYSCALL(llistxattr,    sys_listxattr,   BY_LINK,       BYTES_OUT(list), SIZE(size)),
    SYSCALL(flistxattr,    sys_listxattr,   BY_DESCRIPTOR, BYTES_OUT(list), SIZE(size)),
    SYSCALL(listxattrat,   sys_listxattr,   BY_DIRECTORY,  BYTES_OUT(list), SIZE(size)),
    SYSCALL(removexattr,   sys_removexattr, BY_PATH,       STRING(name)),
    SYSCALL(lremovexattr,  sys_removexattr, BY_LINK,       STRING(name)),
    SYSCALL(fremovexattr,  sys_removexattr, BY_DESCRIPTOR, STRING(name)),
    SYSCALL(removexattrat, sys_removexattr, BY_DIRECTORY,  STRING(name)),
};
/* clang-format on */

const struct syscall_table xattr_calls = { ROWS(rows) };
