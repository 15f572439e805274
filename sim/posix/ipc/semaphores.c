/* Carries out lists of operations all or not at all, and keeps what each process must undo. */
#include "sim/posix/ipc/semaphores.h"

#include "sim/os/sched/wait.h"
#include "sim/os/time/clock.h"
#include "sim/posix/ipc/sleeper.h"
#include "support/base/alloc.h"

struct semaphore {
    int value;
    pid_t last_process;
};

/* What is added to each semaphore of a set when a process ends. */
struct undo_record {
    uint64_t owner;
    int16_t *adjustments;
};

struct semaphore_set {
    struct ipc_object object;
    struct semaphore *semaphores;
    ARRAY(struct undo_record) undo_records;
    struct list sleepers; /* Each one's parcel is a struct request. */
};

struct request {
    size_t count;
    size_t blocked_at; /* The operation that could not be done at the last try. */
    bool alters;
    struct sembuf operations[];
};

enum {
    MUST_WAIT = 1, /* A result of perform. */
};

static struct semaphore_set *set_of(struct ipc_object *object)
{
    return (struct semaphore_set *)object;
}

static size_t size_of(const struct semaphore_set *set)
{
    return set->object.status.semaphores.sem_nsems;
}

static void release_set(struct ipc_object *object)
{
    struct semaphore_set *set = set_of(object);

    sleepers_serve_all(&set->sleepers, -EIDRM);
    ARRAY_FOR_EACH (record, &set->undo_records)
        free(record->adjustments);
    ARRAY_FREE(&set->undo_records);
    free(set->semaphores);
}

static const struct ipc_operations set_operations = {
    .kind = IPC_KIND_SEMAPHORES,
    .max_count = SEMAPHORE_MAX_SETS,
    .size = sizeof(struct semaphore_set),
    .release = release_set,
};

int semaphores_get(struct thread *thread, key_t key, int count, int flags)
{
    if (count < 0 || count > SEMAPHORE_MAX_PER_SET)
        return -EINVAL;

    struct ipc_object *object;
    int error = ipc_look_up(thread, IPC_KIND_SEMAPHORES, key, flags, &object);
    if (error < 0)
        return error;
    if (object)
        return (size_t)count > size_of(set_of(object)) ? -EINVAL : object->id;
    if (count == 0)
        return -EINVAL;

    object = ipc_create(thread, &set_operations, key, flags);
    if (!object)
        return -ENOSPC;
    object->status.semaphores.sem_nsems = count;
    set_of(object)->semaphores = alloc_zeroed(count, sizeof(struct semaphore));
    return object->id;
}

/* ---- Records of what to undo ---- */

/* A process gets its number when it first needs one. */
static uint64_t undo_owner(const struct process *process)
{
    if (!posix_process(process)->undo_owner)
        posix_process(process)->undo_owner = ++posix_kernel(process->kernel)->ipc.undo_owners;
    return posix_process(process)->undo_owner;
}

void semaphores_share_undo(struct process *child, const struct process *parent)
{
    posix_process(child)->undo_owner = undo_owner(parent);
}

static struct undo_record *find_undo_record(const struct semaphore_set *set, const struct process *process)
{
    ARRAY_FOR_EACH (record, &set->undo_records)
        if (record->owner == undo_owner(process))
            return record;
    return NULL;
}

static int16_t *adjustments_of(struct semaphore_set *set, const struct process *process)
{
    struct undo_record *record = find_undo_record(set, process);
    if (!record) {
        record = ARRAY_PUSH(&set->undo_records);
        *record = (struct undo_record){ undo_owner(process), alloc_zeroed(size_of(set), sizeof(int16_t)) };
    }
    return record->adjustments;
}

/* ---- Operations ---- */

/* Gives 0 if the operation can be done now, or else MUST_WAIT or an error. */
static int check_operation(struct semaphore_set *set, const struct process *process, const struct sembuf *operation)
{
    int value = set->semaphores[operation->sem_num].value;

    if (operation->sem_op == 0 ? value != 0 : value + operation->sem_op < 0)
        return operation->sem_flg & IPC_NOWAIT ? -EAGAIN : MUST_WAIT;
    if (value + operation->sem_op > SEMAPHORE_MAX_VALUE)
        return -ERANGE;
    if (!(operation->sem_flg & SEM_UNDO))
        return 0;

    int adjustment = adjustments_of(set, process)[operation->sem_num] - operation->sem_op;
    return adjustment < INT16_MIN || adjustment > INT16_MAX ? -ERANGE : 0;
}

/* A direction of -1 takes the operation back. */
static void apply(struct semaphore_set *set, const struct process *process, const struct sembuf *operation,
                  int direction)
{
    set->semaphores[operation->sem_num].value += direction * operation->sem_op;
    if (operation->sem_flg & SEM_UNDO) {
        int16_t *adjustment = &adjustments_of(set, process)[operation->sem_num];
        *adjustment = (int16_t)(*adjustment - direction * operation->sem_op);
    }
}

/* Gives 0 if all the operations are done. Otherwise none is, and it gives MUST_WAIT or an error. */
static int perform(struct semaphore_set *set, const struct process *process, struct request *request)
{
    for (size_t i = 0; i < request->count; i++) {
        int result = check_operation(set, process, &request->operations[i]);
        if (result != 0) {
            request->blocked_at = i;
            while (i-- > 0)
                apply(set, process, &request->operations[i], -1);
            return result;
        }
        apply(set, process, &request->operations[i], 1);
    }
    for (size_t i = 0; i < request->count; i++)
        set->semaphores[request->operations[i].sem_num].last_process = process->id;
    set->object.status.semaphores.sem_otime = clock_date(process->kernel).tv_sec;
    return 0;
}

/* Serves the sleepers of one sort that can go on, oldest first. It stops and returns true once a value has changed. */
static bool serve_sleepers(struct semaphore_set *set, bool that_alter)
{
    for (struct list_link *link = set->sleepers.first, *next; link; link = next) {
        struct thread *thread = sleeper_at(link);
        struct request *request = sleeper_of(thread)->parcel;
        next = link->next;

        int result = request->alters == that_alter ? perform(set, thread->process, request) : MUST_WAIT;
        if (result != MUST_WAIT)
            sleeper_serve(thread, result);
        if (result == 0 && that_alter)
            return true;
    }
    return false;
}

/* Those that only wait for zeros come first, so that they see each state that the set goes through. */
static void on_change(struct semaphore_set *set)
{
    do
        serve_sleepers(set, false);
    while (serve_sleepers(set, true));
}

int semaphores_go_on_waiting(struct thread *thread)
{
    int result = sleeper_wait(thread, thread->call.deadline, WAIT_INTERRUPTS);
    if (result != -EPARKED)
        sleeper_leave(thread);
    return result == -ETIMEDOUT ? -EAGAIN : result;
}

int semaphores_operate(struct thread *thread, int id, const struct sembuf *operations, size_t count, uint64_t timeout)
{
    struct ipc_object *object = ipc_find(kernel_of(thread), IPC_KIND_SEMAPHORES, id);
    if (!object)
        return -EINVAL;

    struct semaphore_set *set = set_of(object);
    bool alters = false;
    for (size_t i = 0; i < count; i++) {
        if (operations[i].sem_num >= size_of(set))
            return -EFBIG;
        alters |= operations[i].sem_op != 0;
    }
    if (ipc_check_access(thread, object, alters ? W_OK : R_OK) < 0)
        return -EACCES;

    struct request *request = alloc_zeroed(1, sizeof *request + count * sizeof *operations);
    request->count = count;
    request->alters = alters;
    memcpy(request->operations, operations, count * sizeof *operations);

    int result = perform(set, thread->process, request);
    if (result == MUST_WAIT) {
        wait_deadline(thread, timeout);
        sleeper_join(thread, &set->sleepers, request);
        return semaphores_go_on_waiting(thread);
    }
    free(request);
    if (result == 0 && alters)
        on_change(set);
    return result;
}

/* ---- semctl ---- */

/* A sleeper counts only for the operation that holds it up. */
static int count_sleepers(const struct semaphore_set *set, int number, bool for_zero)
{
    int count = 0;
    for (struct list_link *link = set->sleepers.first; link; link = link->next) {
        const struct request *request = sleeper_of(sleeper_at(link))->parcel;
        const struct sembuf *operation = &request->operations[request->blocked_at];
        count += operation->sem_num == number && (operation->sem_op == 0) == for_zero;
    }
    return count;
}

int semaphores_query(struct ipc_object *object, int number, int command)
{
    const struct semaphore_set *set = set_of(object);

    if (number < 0 || (size_t)number >= size_of(set))
        return -EINVAL;
    if (command == GETVAL)
        return set->semaphores[number].value;
    return command == GETPID ? set->semaphores[number].last_process : count_sleepers(set, number, command == GETZCNT);
}

int semaphores_assign(struct thread *thread, struct ipc_object *object, int first, const int *values, size_t count)
{
    struct semaphore_set *set = set_of(object);

    for (size_t i = 0; i < count; i++)
        if (values[i] < 0 || values[i] > SEMAPHORE_MAX_VALUE)
            return -ERANGE;
    if (first < 0 || first + count > size_of(set))
        return -EINVAL;

    for (size_t i = 0; i < count; i++)
        set->semaphores[first + i] = (struct semaphore){ values[i], thread->process->id };
    ARRAY_FOR_EACH (record, &set->undo_records)
        memset(record->adjustments + first, 0, count * sizeof *record->adjustments);
    ipc_touch(kernel_of(thread), object);
    on_change(set);
    return 0;
}

/* ---- The end of a process ---- */

static bool undo_is_shared(const struct process *process)
{
    ARRAY_FOR_EACH (other, &process->kernel->processes)
        if (*other != process && !(*other)->has_ended && undo_owner(*other) == undo_owner(process))
            return true;
    return false;
}

/* An adjustment never waits: the value stops at the end of its range. */
static void undo(struct semaphore_set *set, const struct process *process, struct undo_record *record)
{
    for (size_t i = 0; i < size_of(set); i++) {
        int value = set->semaphores[i].value + record->adjustments[i];
        if (record->adjustments[i] != 0)
            set->semaphores[i] = (struct semaphore){ MIN(MAX(value, 0), SEMAPHORE_MAX_VALUE), process->id };
    }
    free(record->adjustments);
    *record = set->undo_records.items[--set->undo_records.count];
    set->object.status.semaphores.sem_otime = clock_date(process->kernel).tv_sec;
    on_change(set);
}

void semaphores_undo(struct process *process)
{
    /* Its own threads must not take what it gives back. */
    ARRAY_FOR_EACH (thread, &process->threads)
        sleeper_leave(*thread);
    if (!posix_process(process)->undo_owner)
        return;

    ARRAY_FOR_EACH (object, &ipc_table_of(process->kernel, IPC_KIND_SEMAPHORES)->slots) {
        struct undo_record *record = *object ? find_undo_record(set_of(*object), process) : NULL;
        if (record && !undo_is_shared(process))
            undo(set_of(*object), process, record);
    }
    posix_process(process)->undo_owner = 0;
}
