/* System calls about who the process is. */
#include "sim/linux/abi/abi.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/process/identity.h"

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

/* ---- One handler serves both a call for user IDs and its twin for group IDs. The first argument says which. ---- */

static int64_t sys_getid(struct thread *thread, const struct argument *arg)
{
    return identity_of(thread, arg[0].value)->real;
}

static int64_t sys_geteid(struct thread *thread, const struct argument *arg)
{
    return identity_of(thread, arg[0].value)->effective;
}

static int64_t sys_getresid(struct thread *thread, const struct argument *arg)
{
    const struct id_set *ids = identity_of(thread, arg[0].value);

    *(id_t *)arg[1].data = ids->real;
    *(id_t *)arg[2].data = ids->effective;
    *(id_t *)arg[3].data = ids->saved;
    return 0;
}

static int64_t sys_setid(struct thread *thread, const struct argument *arg)
{
    return identity_set(thread, arg[0].value, arg[1].value);
}

static int64_t sys_setreid(struct thread *thread, const struct argument *arg)
{
    return identity_set_two(thread, arg[0].value, arg[1].value, arg[2].value);
}

static int64_t sys_setresid(struct thread *thread, const struct argument *arg)
{
    return identity_set_three(thread, arg[0].value, arg[1].value, arg[2].value, arg[3].value);
}

static int64_t sys_setfsid(struct thread *thread, const struct argument *arg)
{
    return identity_set_for_files(thread, arg[0].value, arg[1].value);
}

/* A size of 0 asks only for the count. */
static int64_t sys_getgroups(struct thread *thread, const struct argument *arg)
{
    const struct credentials *credentials = credentials_of(thread);

    if (arg[0].value != 0 && arg[0].value < (int64_t)credentials->group_count)
        return -EINVAL;
    for (size_t i = 0; arg[0].value != 0 && i < credentials->group_count; i++)
        if (guest_write_uint(thread, arg[1].value + i * sizeof(gid_t), sizeof(gid_t), credentials->groups[i]) < 0)
            return -EFAULT;
    return (int64_t)credentials->group_count;
}

static int64_t sys_setgroups(struct thread *thread, const struct argument *arg)
{
    return identity_set_groups(thread, arg[0].value, arg[1].value);
}

/* clang-format off */
#define USER  IMPLIED(kind, ID_OF_USER)
#define GROUP IMPLIED(kind, ID_OF_GROUP)
/* ARM's call with 32-bit IDs has "32" after its name. */
#define ID_CALL(name, ...) SYSCALL(name##32, __VA_ARGS__), SYSCALL_ON(ON_WIDE_IDS, name, __VA_ARGS__)

static const struct syscall rows[] = {
    SYSCALL(getpid,    sys_getpid,    VOID),
    SYSCALL(getppid,   sys_getppid,   VOID),
    SYSCALL(gettid,    sys_gettid,    VOID),
    ID_CALL(getuid,    sys_getid,     USER),
    ID_CALL(getgid,    sys_getid,     GROUP),
    ID_CALL(geteuid,   sys_geteid,    USER),
    ID_CALL(getegid,   sys_geteid,    GROUP),
    ID_CALL(getresuid, sys_getresid,  USER, OUT(ruid, int_layout), OUT(euid, int_layout), OUT(suid, int_layout)),
    ID_CALL(getresgid, sys_getresid,  GROUP, OUT(rgid, int_layout), OUT(egid, int_layout), OUT(sgid, int_layout)),
    ID_CALL(setuid,    sys_setid,     USER, INT(uid)),
    ID_CALL(setgid,    sys_setid,     GROUP, INT(gid)),
    ID_CALL(setreuid,  sys_setreid,   USER, INT(ruid), INT(euid)),
    ID_CALL(setregid,  sys_setreid,   GROUP, INT(rgid), INT(egid)),
    ID_CALL(setresuid, sys_setresid,  USER, INT(ruid), INT(euid), INT(suid)),
    ID_CALL(setresgid, sys_setresid,  GROUP, INT(rgid), INT(egid), INT(sgid)),
    ID_CALL(setfsuid,  sys_setfsid,   USER, INT(fsuid)),
    ID_CALL(setfsgid,  sys_setfsid,   GROUP, INT(fsgid)),
    ID_CALL(getgroups, sys_getgroups, INT(size), POINTER(list)),
    ID_CALL(setgroups, sys_setgroups, INT(size), POINTER(list)),
};
/* clang-format on */

const struct syscall_table identity_calls = { ROWS(rows) };
