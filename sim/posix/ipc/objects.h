/*
 * What System V's semaphore sets, message queues and shared memory have in common: keys, IDs and permissions; see
 * sysvipc(7). The objects belong to the run, so parallel runs cannot meet through them.
 */
#pragma once

#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>

#include "sim/posix/base/state.h"

/* What IPC_STAT gives. Each kind's structure begins with the permissions. */
union ipc_status {
    struct ipc_perm permissions;
    struct semid_ds semaphores;
    struct msqid_ds messages;
    struct shmid_ds memory;
};

/* One for each kind. */
struct ipc_operations {
    enum ipc_kind kind;
    size_t max_count;
    size_t size; /* Of the kind's structure, which begins with a struct ipc_object. */
    /* Brings the status up to date. It is null for a kind whose status always is. */
    void (*refresh)(const struct kernel *kernel, struct ipc_object *object);
    /* For IPC_SET: takes what the kind has beyond permissions. It is null for a kind that has nothing. */
    int (*set)(const struct thread *thread, struct ipc_object *object, const union ipc_status *given);
    /* For IPC_RMID, if that does not always destroy the object at once. */
    void (*remove)(struct kernel *kernel, struct ipc_object *object);
    /* Wakes the object's waiters, and frees what the kind has added. */
    void (*release)(struct ipc_object *object);
};

struct ipc_object {
    const struct ipc_operations *operations;
    int id;
    union ipc_status status;
};

static inline struct ipc_table *ipc_table_of(const struct kernel *kernel, enum ipc_kind kind)
{
    return &posix_kernel(kernel)->ipc.tables[kind];
}

/* ---- Finding, making and destroying ---- */

/* The object in a table's slot, or null. */
struct ipc_object *ipc_at(const struct kernel *kernel, enum ipc_kind kind, int64_t index);
/* Null if no object of the kind has the ID. */
struct ipc_object *ipc_find(const struct kernel *kernel, enum ipc_kind kind, int64_t id);
/* The highest index in use, or 0. */
int ipc_last_index(const struct kernel *kernel, enum ipc_kind kind);

/* As ipc_find, for a call that needs R_OK or W_OK. A call that has parked gets -EIDRM if its object has gone. */
int ipc_open(const struct thread *thread, enum ipc_kind kind, int64_t id, int access, struct ipc_object **object);

/* The first step of semget and the like. It gives 0 and a null object if one is to be made. */
int ipc_look_up(const struct thread *thread, enum ipc_kind kind, key_t key, int flags, struct ipc_object **object);
/* Null if the table is full. */
struct ipc_object *ipc_create(const struct thread *thread, const struct ipc_operations *operations, key_t key,
                              int flags);
void ipc_destroy(struct kernel *kernel, struct ipc_object *object);
void ipc_free_all(struct kernel *kernel);

/* ---- Permissions, and the commands that every kind has ---- */

/* `access` has R_OK, W_OK and X_OK. Gives 0 or -EACCES. */
int ipc_check_access(const struct thread *thread, const struct ipc_object *object, int access);
/* Whether the thread is the object's owner or creator, or has the capability. */
bool ipc_is_controlled_by(const struct thread *thread, const struct ipc_object *object, unsigned capability);

const union ipc_status *ipc_status(const struct kernel *kernel, struct ipc_object *object);
int ipc_set(const struct thread *thread, struct ipc_object *object, const union ipc_status *given);
int ipc_remove(const struct thread *thread, struct ipc_object *object);
/* Sets the object's time of change to now. */
void ipc_touch(const struct kernel *kernel, struct ipc_object *object);

/* Makes the object private, so that its key is free for another. */
void ipc_forget_key(struct kernel *kernel, struct ipc_object *object);
