/* The structures of semctl, msgctl and shmctl. They are those of IPC_64, which every C library of today asks for. */
#pragma once

#include "sim/os/abi/tables.h"
#include "sim/posix/base/ipc_state.h"

/* For IPC_STAT and IPC_SET, with a union ipc_status on the host. */
extern const struct guest_struct ipc_status_layouts[IPC_KIND_COUNT];
/* For IPC_INFO: the host's struct seminfo, msginfo and shminfo. */
extern const struct guest_struct ipc_limit_layouts[IPC_KIND_COUNT];
/* For SHM_INFO: the host's struct shm_info. */
extern const struct guest_struct ipc_memory_use_layout;
