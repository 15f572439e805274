/* semctl, msgctl and shmctl, which have most of their commands in common. */
#include "sim/linux/ipc/layouts.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/ipc/message_queues.h"
#include "sim/posix/ipc/semaphores.h"
#include "sim/posix/ipc/shared_memory.h"
#include "support/base/alloc.h"

enum {
    IPC_64 = 0x100, /* Asks for the newer structures, which are the only ones that we have. */
    VALUE_SIZE = 2, /* Of each value in the array of GETALL and SETALL. */

    /* Linux reports these, and limits nothing by them. */
    SEMUSZ = 20,
    MSGSSZ = 16,
    MSGSEG = 0xffff,
};

/* ---- IPC_INFO, which gives limits, and SEM_INFO and its like, which give what is in use ---- */

static int write_semaphore_info(struct thread *thread, uint64_t address, bool of_use)
{
    const struct ipc_table *table = ipc_table_of(kernel_of(thread), IPC_KIND_SEMAPHORES);
    struct seminfo info = {
        .semmap = SEMAPHORE_MAX_IN_ALL,
        .semmni = SEMAPHORE_MAX_SETS,
        .semmns = SEMAPHORE_MAX_IN_ALL,
        .semmnu = SEMAPHORE_MAX_IN_ALL,
        .semmsl = SEMAPHORE_MAX_PER_SET,
        .semopm = SEMAPHORE_MAX_OPERATIONS,
        .semume = SEMAPHORE_MAX_OPERATIONS,
        .semusz = of_use ? (int)table->count : SEMUSZ,
        .semvmx = SEMAPHORE_MAX_VALUE,
        .semaem = of_use ? 0 : SEMAPHORE_MAX_VALUE,
    };
    ARRAY_FOR_EACH (object, &table->slots)
        if (*object && of_use)
            info.semaem += (int)(*object)->status.semaphores.sem_nsems;
    return guest_write_struct(thread, address, &ipc_limit_layouts[IPC_KIND_SEMAPHORES], &info);
}

static int write_message_info(struct thread *thread, uint64_t address, bool of_use)
{
    const struct ipc_table *table = ipc_table_of(kernel_of(thread), IPC_KIND_MESSAGES);
    uint64_t messages = 0, bytes = 0;

    ARRAY_FOR_EACH (object, &table->slots) {
        messages += *object ? (*object)->status.messages.msg_qnum : 0;
        bytes += *object ? (*object)->status.messages.__msg_cbytes : 0;
    }
    struct msginfo info = {
        .msgpool = of_use ? (int)table->count : MESSAGE_MAX_QUEUES * (MESSAGE_QUEUE_BYTES >> 10), /* In KiB. */
        .msgmap = of_use ? (int)MIN(messages, INT_MAX) : MESSAGE_QUEUE_BYTES,
        .msgmax = MESSAGE_MAX_SIZE,
        .msgmnb = MESSAGE_QUEUE_BYTES,
        .msgmni = MESSAGE_MAX_QUEUES,
        .msgssz = MSGSSZ,
        .msgtql = of_use ? (int)MIN(bytes, INT_MAX) : MESSAGE_QUEUE_BYTES,
        .msgseg = MSGSEG,
    };
    return guest_write_struct(thread, address, &ipc_limit_layouts[IPC_KIND_MESSAGES], &info);
}

static int write_memory_info(struct thread *thread, uint64_t address, bool of_use)
{
    const struct ipc_table *table = ipc_table_of(kernel_of(thread), IPC_KIND_MEMORY);
    struct shminfo limits = {
        .shmmax = shared_memory_limit(thread),
        .shmmin = 1,
        .shmmni = SHARED_MEMORY_MAX_SEGMENTS,
        .shmseg = SHARED_MEMORY_MAX_SEGMENTS,
        .shmall = shared_memory_limit(thread),
    };
    if (!of_use)
        return guest_write_struct(thread, address, &ipc_limit_layouts[IPC_KIND_MEMORY], &limits);

    uint64_t page_size = kernel_page_size(kernel_of(thread));
    struct shm_info use = { .used_ids = (int)table->count };
    ARRAY_FOR_EACH (object, &table->slots)
        use.shm_tot += *object ? align_up((*object)->status.memory.shm_segsz, page_size) / page_size : 0;
    use.shm_rss = use.shm_tot; /* Every page counts as resident. */
    return guest_write_struct(thread, address, &ipc_memory_use_layout, &use);
}

/* ---- The commands that all kinds have ---- */

/* clang-format off */
static const struct kind_commands {
    int use;        /* Gives what is in use. */
    int status;     /* As IPC_STAT, by an index, and returns the ID. */
    int any_status; /* As `status`, with no check of permissions. */
    int (*write_info)(struct thread *thread, uint64_t address, bool of_use);
} kinds[IPC_KIND_COUNT] = {
    [IPC_KIND_SEMAPHORES] = { SEM_INFO, SEM_STAT, SEM_STAT_ANY, write_semaphore_info },
    [IPC_KIND_MESSAGES]   = { MSG_INFO, MSG_STAT, MSG_STAT_ANY, write_message_info },
    [IPC_KIND_MEMORY]     = { SHM_INFO, SHM_STAT, SHM_STAT_ANY, write_memory_info },
};
/* clang-format on */

static int write_status(struct thread *thread, enum ipc_kind kind, int id, int command, uint64_t address)
{
    struct kernel *kernel = kernel_of(thread);
    struct ipc_object *object = command == IPC_STAT ? ipc_find(kernel, kind, id) : ipc_at(kernel, kind, id);

    if (!object)
        return -EINVAL;
    if (command != kinds[kind].any_status && ipc_check_access(thread, object, R_OK) < 0)
        return -EACCES;
    if (guest_write_struct(thread, address, &ipc_status_layouts[kind], ipc_status(kernel, object)) < 0)
        return -EFAULT;
    return command == IPC_STAT ? 0 : object->id;
}

static int control(struct thread *thread, enum ipc_kind kind, int id, int command, uint64_t address)
{
    const struct kind_commands *own = &kinds[kind];
    union ipc_status given = { 0 };

    if (id < 0)
        return -EINVAL;
    if (command == IPC_INFO || command == own->use) {
        int error = own->write_info(thread, address, command == own->use);
        return error < 0 ? error : ipc_last_index(kernel_of(thread), kind);
    }
    if (command == IPC_STAT || command == own->status || command == own->any_status)
        return write_status(thread, kind, id, command, address);
    if (command == IPC_SET && guest_read_struct(thread, address, &ipc_status_layouts[kind], &given) < 0)
        return -EFAULT;

    struct ipc_object *object = ipc_find(kernel_of(thread), kind, id);
    if (object && command == IPC_SET)
        return ipc_set(thread, object, &given);
    return object && command == IPC_RMID ? ipc_remove(thread, object) : -EINVAL;
}

static int command_of(const struct argument *argument)
{
    return (int)argument->value & ~IPC_64;
}

static int64_t sys_msgctl(struct thread *thread, const struct argument *arg)
{
    return control(thread, IPC_KIND_MESSAGES, (int)arg[0].value, command_of(&arg[1]), arg[2].value);
}

static int64_t sys_shmctl(struct thread *thread, const struct argument *arg)
{
    int command = command_of(&arg[1]);

    shared_memory_sweep(kernel_of(thread));
    if (command != SHM_LOCK && command != SHM_UNLOCK)
        return control(thread, IPC_KIND_MEMORY, (int)arg[0].value, command, arg[2].value);

    struct ipc_object *object = ipc_find(kernel_of(thread), IPC_KIND_MEMORY, arg[0].value);
    return object ? shared_memory_lock(thread, object, command == SHM_LOCK) : -EINVAL;
}

/* ---- The values of semaphores ---- */

static int get_all(struct thread *thread, struct ipc_object *set, uint64_t address)
{
    for (uint64_t i = 0; i < set->status.semaphores.sem_nsems; i++)
        if (guest_write_uint(thread, address + i * VALUE_SIZE, VALUE_SIZE, semaphores_query(set, (int)i, GETVAL)) < 0)
            return -EFAULT;
    return 0;
}

static int set_all(struct thread *thread, struct ipc_object *set, uint64_t address)
{
    size_t count = set->status.semaphores.sem_nsems;
    int *values = alloc_zeroed(count, sizeof *values), error = 0;

    for (size_t i = 0; i < count && error == 0; i++) {
        uint64_t value;
        error = guest_read_uint(thread, address + i * VALUE_SIZE, VALUE_SIZE, &value);
        values[i] = (int)value;
    }
    if (error == 0)
        error = semaphores_assign(thread, set, 0, values, count);
    free(values);
    return error;
}

/* The last argument is a union semun, whose int is the word's upper half on a big-endian 64-bit ABI. */
static int set_one(struct thread *thread, struct ipc_object *set, int number, uint64_t word)
{
    int value = (int)(thread->process->guest->big_endian && word_size_of(thread) == 8 ? word >> 32 : word);
    return semaphores_assign(thread, set, number, &value, 1);
}

static int64_t sys_semctl(struct thread *thread, const struct argument *arg)
{
    int id = (int)arg[0].value, number = (int)arg[1].value, command = command_of(&arg[2]), error;
    struct ipc_object *set;

    switch (command) {
    case GETVAL:
    case GETPID:
    case GETNCNT:
    case GETZCNT:
        error = ipc_open(thread, IPC_KIND_SEMAPHORES, id, R_OK, &set);
        return error < 0 ? error : semaphores_query(set, number, command);
    case GETALL:
        error = ipc_open(thread, IPC_KIND_SEMAPHORES, id, R_OK, &set);
        return error < 0 ? error : get_all(thread, set, arg[3].value);
    case SETVAL:
        error = ipc_open(thread, IPC_KIND_SEMAPHORES, id, W_OK, &set);
        return error < 0 ? error : set_one(thread, set, number, arg[3].value);
    case SETALL:
        error = ipc_open(thread, IPC_KIND_SEMAPHORES, id, W_OK, &set);
        return error < 0 ? error : set_all(thread, set, arg[3].value);
    default:
        return control(thread, IPC_KIND_SEMAPHORES, id, command, arg[3].value);
    }
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(semctl, sys_semctl, INT(semid), INT(semnum), INT(cmd), POINTER(arg)),
    SYSCALL(msgctl, sys_msgctl, INT(msqid), INT(cmd), POINTER(buf)),
    SYSCALL(shmctl, sys_shmctl, INT(shmid), INT(cmd), POINTER(buf)),
};
/* clang-format on */

const struct syscall_table ipc_control_calls = { ROWS(rows) };
