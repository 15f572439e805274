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

/* What every process has. */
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

/* The calls below serve users and groups alike. Their first argument, implied by the row, says which. */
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

/* The second argument says how many IDs follow. */
static int64_t sys_setid(struct thread *thread, const struct argument *arg)
{
    for (const struct argument *id = &arg[2]; id < &arg[2 + arg[1].value]; id++)
        if (id->value != -1 && (uint32_t)id->value != sys_getid(thread, arg))
            return -EPERM;
    return 0;
}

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

/* Gives the size of the sets in the header's version. An unknown version is replaced by the newest. */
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
#define ID_CALL(name, ...) SYSCALL_ON(ON_WIDE_IDS, name, __VA_ARGS__), SYSCALL(name##32, __VA_ARGS__)

static const struct syscall rows[] = {
    SYSCALL(getpid,      sys_getpid,     ARG_NONE),
    SYSCALL(getppid,     sys_getppid,    ARG_NONE),
    SYSCALL(gettid,      sys_gettid,     ARG_NONE),
    ID_CALL(getuid,      sys_getid,      IMPLIED(USER)),
    ID_CALL(geteuid,     sys_getid,      IMPLIED(USER)),
    ID_CALL(getgid,      sys_getid,      IMPLIED(GROUP)),
    ID_CALL(getegid,     sys_getid,      IMPLIED(GROUP)),
    ID_CALL(setfsuid,    sys_getid,      IMPLIED(USER), ARG_INT),
    ID_CALL(setfsgid,    sys_getid,      IMPLIED(GROUP), ARG_INT),
    ID_CALL(getresuid,   sys_getresid,   IMPLIED(USER), ARG_OUT(int_layout), ARG_OUT(int_layout), ARG_OUT(int_layout)),
    ID_CALL(getresgid,   sys_getresid,   IMPLIED(GROUP), ARG_OUT(int_layout), ARG_OUT(int_layout), ARG_OUT(int_layout)),
    ID_CALL(setuid,      sys_setid,      IMPLIED(USER), IMPLIED(1), ARG_INT),
    ID_CALL(setgid,      sys_setid,      IMPLIED(GROUP), IMPLIED(1), ARG_INT),
    ID_CALL(setreuid,    sys_setid,      IMPLIED(USER), IMPLIED(2), ARG_INT, ARG_INT),
    ID_CALL(setregid,    sys_setid,      IMPLIED(GROUP), IMPLIED(2), ARG_INT, ARG_INT),
    ID_CALL(setresuid,   sys_setid,      IMPLIED(USER), IMPLIED(3), ARG_INT, ARG_INT, ARG_INT),
    ID_CALL(setresgid,   sys_setid,      IMPLIED(GROUP), IMPLIED(3), ARG_INT, ARG_INT, ARG_INT),
    ID_CALL(getgroups,   sys_getgroups,  ARG_INT, ARG_POINTER),
    ID_CALL(setgroups,   sys_privileged, ARG_INT, ARG_POINTER),
    SYSCALL(capget,      sys_capget,     ARG_POINTER, ARG_POINTER),
    SYSCALL(capset,      sys_capset,     ARG_POINTER, ARG_POINTER),
    SYSCALL(chroot,      sys_privileged, ARG_STRING),
    SYSCALL(mount,       sys_privileged, ARG_STRING_OR_NULL, ARG_STRING, ARG_STRING_OR_NULL, ARG_HEX, ARG_POINTER),
    SYSCALL(umount2,     sys_privileged, ARG_STRING, ARG_HEX),
    SYSCALL(sethostname, sys_privileged, ARG_BYTES_IN),
};
/* clang-format on */

const struct syscall_table identity_calls = { rows, COUNT(rows) };
