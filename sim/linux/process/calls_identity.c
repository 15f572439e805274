/* System calls about who the process is. It cannot become another user, since it acts with our rights. */
#include <linux/capability.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/syscall/results.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/ids.h"
#include "support/base/alloc.h"

enum {
    ID_SIZE = 4,
    MAX_IDS_SET = 3, /* Real, effective and saved. */
};

/* The capability sets of every process, which are empty. */
static const struct __user_cap_data_struct no_capabilities[_LINUX_CAPABILITY_U32S_3];

static int64_t sys_getpid(struct thread *thread, const struct argument *arg)
{
    (void)arg;
    posix_kernel(kernel_of(thread))->has_told_id = true;
    return thread->process->id;
}

static int64_t sys_getppid(struct thread *thread, const struct argument *arg)
{
    (void)arg;
    return thread->process->parent_id;
}

static int64_t sys_gettid(struct thread *thread, const struct argument *arg)
{
    (void)arg;
    posix_kernel(kernel_of(thread))->has_told_id = true;
    return thread->id;
}

/* One handler serves both a call for user IDs and its twin for group IDs. The row's first argument says which. */
enum id_kind {
    USER,
    GROUP,
};

static int64_t sys_getid(struct thread *thread, const struct argument *arg)
{
    return arg[0].value == USER ? kernel_user_id(kernel_of(thread)) : kernel_group_id(kernel_of(thread));
}

static int64_t sys_getresid(struct thread *thread, const struct argument *arg)
{
    for (unsigned i = 1; i <= MAX_IDS_SET; i++)
        *(int *)arg[i].data = (int)sys_getid(thread, arg);
    return 0;
}

/* The second argument says how many IDs follow. Each must be the present one, or -1 to leave it unchanged. */
static int64_t sys_setid(struct thread *thread, const struct argument *arg)
{
    for (const struct argument *id = &arg[2]; id < &arg[2 + arg[1].value]; id++)
        if (id->value != -1 && (uint32_t)id->value != sys_getid(thread, arg))
            return -EPERM;
    return 0;
}

/* A size of 0 asks only for the count. In a repeatable run there is one group, with the virtual user's number. */
static int64_t sys_getgroups(struct thread *thread, const struct argument *arg)
{
    gid_t *groups = alloc_zeroed(NGROUPS_MAX, sizeof *groups);
    groups[0] = VIRTUAL_USER_ID;
    int64_t count = kernel_of(thread)->repeatable ? 1 : host_result(getgroups(NGROUPS_MAX, groups));
    int64_t result = arg[0].value != 0 && arg[0].value < count ? -EINVAL : count;
    for (int64_t i = 0; arg[0].value != 0 && i < result; i++)
        if (guest_write_uint(thread, arg[1].value + i * ID_SIZE, ID_SIZE, groups[i]) < 0)
            result = -EFAULT;
    free(groups);
    return result;
}

/* Returns the size of the sets in the header's version. For an unknown one it stores the newest, and gives -EINVAL. */
static int read_capability_header(struct thread *thread, uint64_t header, pid_t *id)
{
    uint64_t version, named;

    if (guest_read_uint(thread, header, sizeof(uint32_t), &version) < 0 ||
        guest_read_uint(thread, header + offsetof(struct __user_cap_header_struct, pid), ID_SIZE, &named) < 0)
        return -EFAULT;
    *id = (pid_t)named;
    if (version == _LINUX_CAPABILITY_VERSION_1)
        return _LINUX_CAPABILITY_U32S_1 * sizeof(struct __user_cap_data_struct);
    if (version == _LINUX_CAPABILITY_VERSION_2 || version == _LINUX_CAPABILITY_VERSION_3)
        return sizeof no_capabilities;
    return guest_write_uint(thread, header, sizeof(uint32_t), _LINUX_CAPABILITY_VERSION_3) < 0 ? -EFAULT : -EINVAL;
}

static int64_t sys_capget(struct thread *thread, const struct argument *arg)
{
    pid_t id = 0;
    int size = read_capability_header(thread, arg[0].value, &id);

    if (arg[1].value == 0) /* It only asks for the version. */
        return size == -EFAULT ? size : 0;
    if (size < 0)
        return size;
    if (id < 0)
        return -EINVAL;
    return kernel_find_thread(thread, id) ? guest_write(thread, arg[1].value, no_capabilities, size) : -ESRCH;
}

static int64_t sys_capset(struct thread *thread, const struct argument *arg)
{
    uint8_t sets[sizeof no_capabilities];
    pid_t id = 0;
    int size = read_capability_header(thread, arg[0].value, &id);

    if (size < 0)
        return size;
    if (id != 0 && id != thread->id)
        return -EPERM;
    if (guest_read(thread, arg[1].value, sets, size) < 0)
        return -EFAULT;
    return memcmp(sets, no_capabilities, size) == 0 ? 0 : -EPERM;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(getpid,      sys_getpid,     VOID),
    SYSCALL(getppid,     sys_getppid,    VOID),
    SYSCALL(gettid,      sys_gettid,     VOID),
    SYSCALL(getuid32,    sys_getid,      IMPLIED(kind, USER)),
    SYSCALL(geteuid32,   sys_getid,      IMPLIED(kind, USER)),
    SYSCALL(getgid32,    sys_getid,      IMPLIED(kind, GROUP)),
    SYSCALL(getegid32,   sys_getid,      IMPLIED(kind, GROUP)),
    /* setfsuid and setfsgid return the previous ID whether or not they change it, so sys_getid serves them. */
    SYSCALL(setfsuid32,  sys_getid,      IMPLIED(kind, USER), INT(fsuid)),
    SYSCALL(setfsgid32,  sys_getid,      IMPLIED(kind, GROUP), INT(fsgid)),
    SYSCALL(getresuid32, sys_getresid,   IMPLIED(kind, USER), OUT(ruid, int_layout), OUT(euid, int_layout),
                                         OUT(suid, int_layout)),
    SYSCALL(getresgid32, sys_getresid,   IMPLIED(kind, GROUP), OUT(rgid, int_layout), OUT(egid, int_layout),
                                         OUT(sgid, int_layout)),
    SYSCALL(setuid32,    sys_setid,      IMPLIED(kind, USER), IMPLIED(count, 1), INT(uid)),
    SYSCALL(setgid32,    sys_setid,      IMPLIED(kind, GROUP), IMPLIED(count, 1), INT(gid)),
    SYSCALL(setreuid32,  sys_setid,      IMPLIED(kind, USER), IMPLIED(count, 2), INT(ruid), INT(euid)),
    SYSCALL(setregid32,  sys_setid,      IMPLIED(kind, GROUP), IMPLIED(count, 2), INT(rgid), INT(egid)),
    SYSCALL(setresuid32, sys_setid,      IMPLIED(kind, USER), IMPLIED(count, 3), INT(ruid), INT(euid), INT(suid)),
    SYSCALL(setresgid32, sys_setid,      IMPLIED(kind, GROUP), IMPLIED(count, 3), INT(rgid), INT(egid), INT(sgid)),
    SYSCALL(getgroups32, sys_getgroups,  INT(size), POINTER(list)),
    SYSCALL(setgroups32, sys_privileged, INT(size), POINTER(list)),
    SYSCALL(capget,      sys_capget,     POINTER(hdrp), POINTER(datap)),
    SYSCALL(capset,      sys_capset,     POINTER(hdrp), POINTER(datap)),
    SYSCALL(chroot,      sys_privileged, STRING(path)),
    SYSCALL(mount,       sys_privileged, STRING_OR_NULL(source), STRING(target), STRING_OR_NULL(filesystemtype),
                                         HEX(mountflags), POINTER(data)),
    SYSCALL(umount2,     sys_privileged, STRING(target), HEX(flags)),
    SYSCALL(sethostname, sys_privileged, BYTES_IN(name), SIZE(len)),

    SYSCALL_ON(ON_WIDE_IDS, getuid,    sys_getid,      IMPLIED(kind, USER)),
    SYSCALL_ON(ON_WIDE_IDS, geteuid,   sys_getid,      IMPLIED(kind, USER)),
    SYSCALL_ON(ON_WIDE_IDS, getgid,    sys_getid,      IMPLIED(kind, GROUP)),
    SYSCALL_ON(ON_WIDE_IDS, getegid,   sys_getid,      IMPLIED(kind, GROUP)),
    SYSCALL_ON(ON_WIDE_IDS, setfsuid,  sys_getid,      IMPLIED(kind, USER), INT(fsuid)),
    SYSCALL_ON(ON_WIDE_IDS, setfsgid,  sys_getid,      IMPLIED(kind, GROUP), INT(fsgid)),
    SYSCALL_ON(ON_WIDE_IDS, getresuid, sys_getresid,   IMPLIED(kind, USER), OUT(ruid, int_layout),
                                                       OUT(euid, int_layout), OUT(suid, int_layout)),
    SYSCALL_ON(ON_WIDE_IDS, getresgid, sys_getresid,   IMPLIED(kind, GROUP), OUT(rgid, int_layout),
                                                       OUT(egid, int_layout), OUT(sgid, int_layout)),
    SYSCALL_ON(ON_WIDE_IDS, setuid,    sys_setid,      IMPLIED(kind, USER), IMPLIED(count, 1), INT(uid)),
    SYSCALL_ON(ON_WIDE_IDS, setgid,    sys_setid,      IMPLIED(kind, GROUP), IMPLIED(count, 1), INT(gid)),
    SYSCALL_ON(ON_WIDE_IDS, setreuid,  sys_setid,      IMPLIED(kind, USER), IMPLIED(count, 2), INT(ruid), INT(euid)),
    SYSCALL_ON(ON_WIDE_IDS, setregid,  sys_setid,      IMPLIED(kind, GROUP), IMPLIED(count, 2), INT(rgid), INT(egid)),
    SYSCALL_ON(ON_WIDE_IDS, setresuid, sys_setid,      IMPLIED(kind, USER), IMPLIED(count, 3), INT(ruid), INT(euid),
                                                       INT(suid)),
    SYSCALL_ON(ON_WIDE_IDS, setresgid, sys_setid,      IMPLIED(kind, GROUP), IMPLIED(count, 3), INT(rgid), INT(egid),
                                                       INT(sgid)),
    SYSCALL_ON(ON_WIDE_IDS, getgroups, sys_getgroups,  INT(size), POINTER(list)),
    SYSCALL_ON(ON_WIDE_IDS, setgroups, sys_privileged, INT(size), POINTER(list)),
};
/* clang-format on */

const struct syscall_table identity_calls = { ROWS(rows) };
