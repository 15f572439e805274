/* System V semaphores. */
#pragma once

#include "sim/posix/ipc/objects.h"

/* Linux's defaults. */
enum {
    SEMAPHORE_MAX_SETS = 32000,     /* SEMMNI */
    SEMAPHORE_MAX_PER_SET = 32000,  /* SEMMSL */
    SEMAPHORE_MAX_OPERATIONS = 500, /* SEMOPM */
    SEMAPHORE_MAX_VALUE = 32767,    /* SEMVMX */
    SEMAPHORE_MAX_IN_ALL = SEMAPHORE_MAX_SETS * SEMAPHORE_MAX_PER_SET,
};

/* As semget. */
int semaphores_get(struct thread *thread, key_t key, int count, int flags);

/* As semtimedop, at a call's first attempt. The timeout is in nanoseconds, or is TIME_NEVER. */
int semaphores_operate(struct thread *thread, int id, const struct sembuf *operations, size_t count, uint64_t timeout);
/* For the later attempts. */
int semaphores_go_on_waiting(struct thread *thread);

/* As semctl with GETVAL, GETPID, GETNCNT or GETZCNT. */
int semaphores_query(struct ipc_object *object, int number, int command);

/* As SETVAL and SETALL: sets `count` semaphores, from number `first` on. */
int semaphores_assign(struct thread *thread, struct ipc_object *object, int first, const int *values, size_t count);

/* For a process that ends or stops sharing: takes back what was done with SEM_UNDO, unless another shares that. */
void semaphores_undo(struct process *process);

/* For a new process: it shares its parent's adjustments, which are then made when the last of them ends. */
void semaphores_share_undo(struct process *child, const struct process *parent);
