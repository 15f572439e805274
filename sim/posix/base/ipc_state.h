/* What the kernel and its threads keep for System V's objects and POSIX's queues. sim/posix/ipc has the functions. */
#pragma once

#include <stdint.h>

#include "support/containers/array.h"
#include "support/containers/list.h"
#include "support/containers/map.h"

struct ipc_object;
struct named_queue;

enum ipc_kind {
    IPC_KIND_SEMAPHORES,
    IPC_KIND_MESSAGES,
    IPC_KIND_MEMORY,
    IPC_KIND_COUNT,
};

/* The System V objects of one kind. */
struct ipc_table {
    ARRAY(struct ipc_object *) slots; /* By index. A free one is null. */
    struct map by_key;                /* To the objects that are not IPC_PRIVATE. */
    size_t count;
    size_t next_index; /* Where the search for a free slot starts. */
    unsigned sequence; /* How often that search has wrapped around. */
};

struct ipc_state {
    struct ipc_table tables[IPC_KIND_COUNT];
    ARRAY(struct named_queue *) named_queues;
    uint64_t undo_owners; /* How many numbers have been given to those who use SEM_UNDO. */
};

/* A thread's wait for semaphores or for a message; see ipc/sleeper.h. */
struct ipc_sleeper {
    struct list_link link; /* Among the object's sleepers, until it is served. */
    void *parcel;          /* Allocated, or null: what the thread asks for, or what it has been handed. */
    int result;            /* Once it is served. */
};
