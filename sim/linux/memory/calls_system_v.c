/* System calls for System V shared memory. */
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/base/messages.h"
#include "sim/posix/memory/system_v.h"

enum {
    IPC_64 = 0x100, /* Asks for the newer structure, which is the only one that we have. */

    /* The first argument of PowerPC's ipc. */
    IPC_CALL_MASK = 0xffff,
    IPC_SHMAT = 21,
    IPC_SHMDT,
    IPC_SHMGET,
    IPC_SHMCTL,
};

static int64_t sys_shmget(struct thread *thread, const struct argument *arg)
{
    return system_v_get(thread, (key_t)arg[0].value, arg[1].value, (int)arg[2].value);
}

static int64_t sys_shmat(struct thread *thread, const struct argument *arg)
{
    return system_v_attach(thread, (int)arg[0].value, arg[1].value, (int)arg[2].value);
}

static int64_t sys_shmdt(struct thread *thread, const struct argument *arg)
{
    return system_v_detach(thread, arg[0].value);
}

static int64_t sys_shmctl(struct thread *thread, const struct argument *arg)
{
    int command = (int)arg[1].value & ~IPC_64;
    struct shmid_ds status = { 0 };
    /* A structure that cannot be read is passed as null, so that system_v_control chooses the error. */
    bool is_unreadable = command == IPC_SET && guest_read_struct(thread, arg[2].value, arg[2].layout, &status) < 0;
    int error = system_v_control(thread, (int)arg[0].value, command, is_unreadable ? NULL : &status);

    return error == 0 && command == IPC_STAT ? guest_write_struct(thread, arg[2].value, arg[2].layout, &status) : error;
}

/* Older PowerPC programs, and those in ARM's old ABI, make every System V call through this one. */
static int64_t sys_ipc(struct thread *thread, const struct argument *arg)
{
    struct argument first = arg[1], second = arg[2], third = arg[3], pointer = arg[4];
    int64_t address;

    switch (arg[0].value & IPC_CALL_MASK) {
    case IPC_SHMAT:
        address = sys_shmat(thread, (struct argument[]){ first, pointer, second });
        return address < 0 ? address : guest_write_word(thread, third.value, address);
    case IPC_SHMDT:
        return sys_shmdt(thread, &pointer);
    case IPC_SHMGET:
        return sys_shmget(thread, (struct argument[]){ first, second, third });
    case IPC_SHMCTL:
        return sys_shmctl(thread, (struct argument[]){ first, second, pointer });
    default:
        kernel_warn(kernel_of(thread), "System V semaphores and messages are not implemented; the program gets ENOSYS");
        return -ENOSYS;
    }
}

/* clang-format off */
static const struct guest_field status_fields[] = {
    /* {offset, bytes} on                                        arm      aarch64  ppc      ppc64 */
    FIELD_NAMED("shm_perm.key", struct shmid_ds, shm_perm.__key, AT(0, 4)),
    FIELD(struct shmid_ds, shm_perm.uid,                         AT(4, 4)),
    FIELD(struct shmid_ds, shm_perm.gid,                         AT(8, 4)),
    FIELD(struct shmid_ds, shm_perm.cuid,                        AT(12, 4)),
    FIELD(struct shmid_ds, shm_perm.cgid,                        AT(16, 4)),
    FIELD(struct shmid_ds, shm_perm.mode,                        {20, 2}, {20, 4}, {20, 4}, {20, 4}),
    FIELD(struct shmid_ds, shm_segsz,                            {36, 4}, {48, 8}, {76, 4}, {72, 8}),
    FIELD(struct shmid_ds, shm_atime,                            {40, 4}, {56, 8}, {52, 4}, {48, 8}),
    FIELD(struct shmid_ds, shm_dtime,                            {48, 4}, {64, 8}, {60, 4}, {56, 8}),
    FIELD(struct shmid_ds, shm_ctime,                            {56, 4}, {72, 8}, {68, 4}, {64, 8}),
    FIELD(struct shmid_ds, shm_cpid,                             {64, 4}, {80, 4}, {80, 4}, {80, 4}),
    FIELD(struct shmid_ds, shm_lpid,                             {68, 4}, {84, 4}, {84, 4}, {84, 4}),
    FIELD(struct shmid_ds, shm_nattch,                           {72, 4}, {88, 8}, {88, 4}, {88, 8}),
};
static const struct guest_struct status_layout = {
    "linux/shm.h", { EVERYWHERE("struct shmid64_ds") }, { 84, 112, 104, 112 }, ROWS(status_fields),
};

static const struct syscall rows[] = {
    SYSCALL(shmget, sys_shmget, INT(key), SIZE(size), MODE(shmflg)),
    SYSCALL(shmat,  sys_shmat,  INT(shmid), POINTER(shmaddr), MODE(shmflg)),
    SYSCALL(shmdt,  sys_shmdt,  POINTER(shmaddr)),
    SYSCALL(shmctl, sys_shmctl, INT(shmid), INT(cmd), POINTER_TO(buf, status_layout)),
    SYSCALL(ipc,    sys_ipc,    HEX(call), INT(first), SIZE(second), POINTER(third), POINTER_TO(ptr, status_layout)),
};
/* clang-format on */

const struct syscall_table system_v_calls = { ROWS(rows) };
