/* System calls that get and use System V's semaphores, message queues and shared memory. */
#include "sim/linux/abi/abi.h"
#include "sim/linux/abi/state.h"
#include "sim/linux/syscall/results.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/ipc/message_queues.h"
#include "sim/posix/ipc/semaphores.h"
#include "sim/posix/ipc/shared_memory.h"

static int64_t sys_semget(struct thread *thread, const struct argument *arg)
{
    return semaphores_get(thread, (key_t)arg[0].value, (int)arg[1].value, (int)arg[2].value);
}

static int64_t sys_semtimedop(struct thread *thread, const struct argument *arg)
{
    if (thread->call.is_retry)
        return semaphores_go_on_waiting(thread);

    struct sembuf operations[SEMAPHORE_MAX_OPERATIONS];
    size_t count = (uint32_t)arg[2].value;
    if (count < 1 || count > COUNT(operations))
        return count < 1 ? -EINVAL : -E2BIG;

    /* ARM's old ABI pads every structure to a whole number of words. */
    size_t stride = align_up(sizeof(struct sembuf), linux_thread(thread)->call.old_arm.is_old ? 4 : 1);
    for (size_t i = 0; i < count; i++)
        if (guest_read_struct(thread, arg[1].value + i * stride, arg[1].layout, &operations[i]) < 0)
            return -EFAULT;

    struct timespec time = { 0 };
    uint64_t timeout = TIME_NEVER;
    if (arg[3].value && guest_read_struct(thread, arg[3].value, arg[3].layout, &time) < 0)
        return -EFAULT;
    if (arg[3].value && timespec_to_nanoseconds(&time, &timeout) < 0)
        return -EINVAL;
    return semaphores_operate(thread, (int)arg[0].value, operations, count, timeout);
}

static int64_t sys_msgget(struct thread *thread, const struct argument *arg)
{
    return message_queue_get(thread, (key_t)arg[0].value, (int)arg[1].value);
}

static int64_t sys_msgsnd(struct thread *thread, const struct argument *arg)
{
    return message_queue_send(thread, (int)arg[0].value, arg[1].value, arg[2].value, (int)arg[3].value);
}

static int64_t sys_msgrcv(struct thread *thread, const struct argument *arg)
{
    struct message_choice choice = { .capacity = arg[2].value, .type = arg[3].value, .flags = (int)arg[4].value };
    return message_queue_receive(thread, (int)arg[0].value, arg[1].value, choice);
}

static int64_t sys_shmget(struct thread *thread, const struct argument *arg)
{
    return shared_memory_get(thread, (key_t)arg[0].value, arg[1].value, (int)arg[2].value);
}

static int64_t sys_shmat(struct thread *thread, const struct argument *arg)
{
    return shared_memory_attach(thread, (int)arg[0].value, arg[1].value, (int)arg[2].value);
}

static int64_t sys_shmdt(struct thread *thread, const struct argument *arg)
{
    return shared_memory_detach(thread, arg[0].value);
}

/* ---- ipc, through which PowerPC's programs, and those in ARM's old ABI, make every System V call ---- */

/* The lower half of its first argument. The upper half is a version. */
enum ipc_call {
    IPC_SEMOP = 1,
    IPC_SEMGET,
    IPC_SEMCTL,
    IPC_SEMTIMEDOP,
    IPC_MSGSND = 11,
    IPC_MSGRCV,
    IPC_MSGGET,
    IPC_MSGCTL,
    IPC_SHMAT = 21,
    IPC_SHMDT,
    IPC_SHMGET,
    IPC_SHMCTL,
};

#define REDIRECT(thread, name, ...) \
    syscall_redirect(thread, CALL_##name, (uint64_t[CALL_MAX_PARAMETERS]){ __VA_ARGS__ })

static int64_t sys_ipc(struct thread *thread, const struct argument *arg)
{
    uint64_t first = arg[1].raw, second = arg[2].raw, third = arg[3].raw, pointer = arg[4].raw, fifth = arg[5].raw;
    unsigned version = bits(arg[0].value, 31, 16);
    int64_t address;

    switch (bits(arg[0].value, 15, 0)) {
    case IPC_SEMOP:
        return REDIRECT(thread, semop, first, pointer, second);
    case IPC_SEMTIMEDOP:
        return REDIRECT(thread, semtimedop, first, pointer, second, fifth);
    case IPC_SEMGET:
        return REDIRECT(thread, semget, first, second, third);
    case IPC_SEMCTL: /* The pointer leads to the union semun. */
        if (!pointer || guest_read_word(thread, pointer, &fifth) < 0)
            return pointer ? -EFAULT : -EINVAL;
        return REDIRECT(thread, semctl, first, second, third, fifth);
    case IPC_MSGSND:
        return REDIRECT(thread, msgsnd, first, pointer, second, third);
    case IPC_MSGRCV: /* In version 0, the pointer leads to two words: the buffer's address, and the type. */
        if (version == 0 && !pointer)
            return -EINVAL;
        if (version == 0 && (guest_read_word(thread, pointer + word_size_of(thread), &fifth) < 0 ||
                             guest_read_word(thread, pointer, &pointer) < 0))
            return -EFAULT;
        return REDIRECT(thread, msgrcv, first, pointer, second, fifth, third);
    case IPC_MSGGET:
        return REDIRECT(thread, msgget, first, second);
    case IPC_MSGCTL:
        return REDIRECT(thread, msgctl, first, second, pointer);
    case IPC_SHMAT:
        address = version == 1 ? -EINVAL : shared_memory_attach(thread, (int)first, pointer, (int)second);
        return address < 0 ? address : guest_write_word(thread, third, address);
    case IPC_SHMDT:
        return REDIRECT(thread, shmdt, pointer);
    case IPC_SHMGET:
        return REDIRECT(thread, shmget, first, second, third);
    case IPC_SHMCTL:
        return REDIRECT(thread, shmctl, first, second, pointer);
    default:
        return -ENOSYS;
    }
}

/* clang-format off */
static const struct guest_field sembuf_fields[] = {
    FIELD(struct sembuf, sem_num, AT(0, 2)),
    FIELD(struct sembuf, sem_op,  AT(2, 2)),
    FIELD(struct sembuf, sem_flg, AT(4, 2)),
};
/* No type is named for ARM, where the size depends on the ABI. */
static const struct guest_struct sembuf_layout = {
    "linux/sem.h", { NULL, "struct sembuf", "struct sembuf", "struct sembuf" }, { EVERYWHERE(6) }, ROWS(sembuf_fields),
};

static const struct syscall rows[] = {
    SYSCALL(semget,            sys_semget,     HEX(key), INT(nsems), MODE(semflg)),
    SYSCALL(semop,             sys_semtimedop, INT(semid), POINTER_TO(sops, sembuf_layout), INT(nsops)),
    SYSCALL(semtimedop,        sys_semtimedop, INT(semid), POINTER_TO(sops, sembuf_layout), INT(nsops),
                                               POINTER_TO(timeout, timespec_layout)),
    SYSCALL(semtimedop_time64, sys_semtimedop, INT(semid), POINTER_TO(sops, sembuf_layout), INT(nsops),
                                               POINTER_TO(timeout, timespec64_layout)),
    SYSCALL(msgget,            sys_msgget,     HEX(key), MODE(msgflg)),
    SYSCALL(msgsnd,            sys_msgsnd,     INT(msqid), POINTER(msgp), LONG(msgsz), MODE(msgflg)),
    SYSCALL(msgrcv,            sys_msgrcv,     INT(msqid), POINTER(msgp), LONG(msgsz), LONG(msgtyp), MODE(msgflg)),
    SYSCALL(shmget,            sys_shmget,     HEX(key), SIZE(size), MODE(shmflg)),
    SYSCALL(shmat,             sys_shmat,      INT(shmid), POINTER(shmaddr), MODE(shmflg)),
    SYSCALL(shmdt,             sys_shmdt,      POINTER(shmaddr)),
    SYSCALL(ipc,               sys_ipc,        HEX(call), INT(first), SIZE(second), POINTER(third), POINTER(ptr),
                                               LONG(fifth)),
};
/* clang-format on */

const struct syscall_table system_v_calls = { ROWS(rows) };
