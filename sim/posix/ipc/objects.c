/* Gives out IDs as Linux does: a slot's index, plus a multiple of MAX_INDICES that tells its tenants apart. */
#include "sim/posix/ipc/objects.h"

#include "sim/os/time/clock.h"
#include "sim/posix/base/credentials.h"
#include "support/base/alloc.h"

enum {
    MAX_INDICES = 1 << 15, /* IPCMNI */
    MAX_SEQUENCES = 1 << 16,
    SHORTEST_CYCLE = 64, /* Of indices, so that an ID does not soon come again. */
};

struct ipc_object *ipc_at(const struct kernel *kernel, enum ipc_kind kind, int64_t index)
{
    const struct ipc_table *table = ipc_table_of(kernel, kind);
    size_t slot = index % MAX_INDICES;
    return index >= 0 && slot < table->slots.count ? table->slots.items[slot] : NULL;
}

struct ipc_object *ipc_find(const struct kernel *kernel, enum ipc_kind kind, int64_t id)
{
    struct ipc_object *object = ipc_at(kernel, kind, id);
    return object && object->id == id ? object : NULL;
}

int ipc_last_index(const struct kernel *kernel, enum ipc_kind kind)
{
    int index = (int)ipc_table_of(kernel, kind)->slots.count;
    while (index > 0 && !ipc_at(kernel, kind, index))
        index--;
    return index;
}

int ipc_open(const struct thread *thread, enum ipc_kind kind, int64_t id, int access, struct ipc_object **object)
{
    *object = ipc_find(kernel_of(thread), kind, id);
    if (!*object)
        return thread->call.is_retry ? -EIDRM : -EINVAL;
    return ipc_check_access(thread, *object, access);
}

int ipc_look_up(const struct thread *thread, enum ipc_kind kind, key_t key, int flags, struct ipc_object **object)
{
    *object = map_get_pointer(&ipc_table_of(kernel_of(thread), kind)->by_key, key);
    if (!*object)
        return key == IPC_PRIVATE || (flags & IPC_CREAT) ? 0 : -ENOENT;
    if ((flags & IPC_CREAT) && (flags & IPC_EXCL))
        return -EEXIST;
    /* What the mode names for anyone, the caller must be allowed. */
    return ipc_check_access(thread, *object, (int)(bits(flags, 8, 6) | bits(flags, 5, 3) | bits(flags, 2, 0)));
}

/* Goes round half as many slots again as are in use. */
static size_t take_index(struct ipc_table *table)
{
    size_t cycle = MIN(MAX(table->count * 3 / 2, SHORTEST_CYCLE), MAX_INDICES);

    for (;;) {
        if (table->next_index >= cycle) {
            table->next_index = 0;
            table->sequence = (table->sequence + 1) % MAX_SEQUENCES;
        }
        size_t index = table->next_index++;
        if (index == table->slots.count)
            *ARRAY_PUSH(&table->slots) = NULL;
        if (!table->slots.items[index])
            return index;
    }
}

struct ipc_object *ipc_create(const struct thread *thread, const struct ipc_operations *operations, key_t key,
                              int flags)
{
    struct ipc_table *table = ipc_table_of(kernel_of(thread), operations->kind);
    if (table->count >= operations->max_count)
        return NULL;

    struct ipc_object *object = alloc_zeroed(1, operations->size);
    uid_t user = credentials_of(thread)->user.effective;
    gid_t group = credentials_of(thread)->group.effective;
    size_t index = take_index(table);

    object->operations = operations;
    object->id = (int)(table->sequence * MAX_INDICES + index);
    object->status.permissions = (struct ipc_perm){
        .__key = key,
        .uid = user,
        .gid = group,
        .cuid = user,
        .cgid = group,
        .mode = flags & ACCESSPERMS,
        .__seq = table->sequence,
    };
    ipc_touch(kernel_of(thread), object);
    table->slots.items[index] = object;
    table->count++;
    if (key != IPC_PRIVATE)
        map_put_pointer(&table->by_key, key, object);
    return object;
}

void ipc_forget_key(struct kernel *kernel, struct ipc_object *object)
{
    map_remove(&ipc_table_of(kernel, object->operations->kind)->by_key, object->status.permissions.__key);
    object->status.permissions.__key = IPC_PRIVATE;
}

void ipc_destroy(struct kernel *kernel, struct ipc_object *object)
{
    struct ipc_table *table = ipc_table_of(kernel, object->operations->kind);

    ipc_forget_key(kernel, object);
    table->slots.items[object->id % MAX_INDICES] = NULL;
    table->count--;
    object->operations->release(object);
    free(object);
}

void ipc_free_all(struct kernel *kernel)
{
    for (enum ipc_kind kind = 0; kind < IPC_KIND_COUNT; kind++) {
        ARRAY_FOR_EACH (object, &ipc_table_of(kernel, kind)->slots)
            if (*object)
                ipc_destroy(kernel, *object);
        ARRAY_FREE(&ipc_table_of(kernel, kind)->slots);
        map_free(&ipc_table_of(kernel, kind)->by_key);
    }
}

/* ---- Permissions, and the commands that every kind has ---- */

static bool is_owner(const struct thread *thread, const struct ipc_perm *permissions)
{
    uid_t user = credentials_of(thread)->user.effective;
    return user == permissions->uid || user == permissions->cuid;
}

int ipc_check_access(const struct thread *thread, const struct ipc_object *object, int access)
{
    const struct ipc_perm *permissions = &object->status.permissions;
    bool is_member = credentials_have_group(credentials_of(thread), permissions->gid) ||
                     credentials_have_group(credentials_of(thread), permissions->cgid);
    bool is_allowed = credentials_mode_allows(permissions->mode, is_owner(thread, permissions), is_member, access);

    return is_allowed || thread_is_capable(thread, CAP_IPC_OWNER) ? 0 : -EACCES;
}

bool ipc_is_controlled_by(const struct thread *thread, const struct ipc_object *object, unsigned capability)
{
    return is_owner(thread, &object->status.permissions) || thread_is_capable(thread, capability);
}

const union ipc_status *ipc_status(const struct kernel *kernel, struct ipc_object *object)
{
    if (object->operations->refresh)
        object->operations->refresh(kernel, object);
    return &object->status;
}

int ipc_set(const struct thread *thread, struct ipc_object *object, const union ipc_status *given)
{
    struct ipc_perm *permissions = &object->status.permissions;

    if (!ipc_is_controlled_by(thread, object, CAP_SYS_ADMIN))
        return -EPERM;
    if (given->permissions.uid == (uid_t)-1 || given->permissions.gid == (gid_t)-1)
        return -EINVAL;

    int error = object->operations->set ? object->operations->set(thread, object, given) : 0;
    if (error < 0)
        return error;
    permissions->uid = given->permissions.uid;
    permissions->gid = given->permissions.gid;
    permissions->mode = (permissions->mode & ~ACCESSPERMS) | (given->permissions.mode & ACCESSPERMS);
    ipc_touch(kernel_of(thread), object);
    return 0;
}

int ipc_remove(const struct thread *thread, struct ipc_object *object)
{
    if (!ipc_is_controlled_by(thread, object, CAP_SYS_ADMIN))
        return -EPERM;
    if (object->operations->remove)
        object->operations->remove(kernel_of(thread), object);
    else
        ipc_destroy(kernel_of(thread), object);
    return 0;
}

void ipc_touch(const struct kernel *kernel, struct ipc_object *object)
{
    time_t *const times[IPC_KIND_COUNT] = {
        [IPC_KIND_SEMAPHORES] = &object->status.semaphores.sem_ctime,
        [IPC_KIND_MESSAGES] = &object->status.messages.msg_ctime,
        [IPC_KIND_MEMORY] = &object->status.memory.shm_ctime,
    };
    *times[object->operations->kind] = clock_date(kernel).tv_sec;
}
