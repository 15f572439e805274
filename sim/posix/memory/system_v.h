/* System V shared memory. Its keys and segments belong to the run, so parallel runs cannot meet through them. */
#pragma once

#include <sys/shm.h>

#include "sim/os/base/kernel.h"

/* As shmget. */
int system_v_get(struct thread *thread, key_t key, uint64_t size, int flags);

/* As shmat. */
int64_t system_v_attach(struct thread *thread, int id, uint64_t address, int flags);

/* As shmdt. */
int system_v_detach(struct thread *thread, uint64_t start);

/* As shmctl. For IPC_SET, `given` is null if the guest's could not be read. */
int system_v_control(struct thread *thread, int id, int command, struct shmid_ds *given);

void system_v_free(struct kernel *kernel);
