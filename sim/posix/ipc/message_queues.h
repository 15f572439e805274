/* System V message queues. In the guest's memory, a message is a word for its type, and then its text. */
#pragma once

#include "sim/posix/ipc/objects.h"

/* Linux's defaults. */
enum {
    MESSAGE_MAX_QUEUES = 32000,  /* MSGMNI */
    MESSAGE_MAX_SIZE = 8192,     /* MSGMAX */
    MESSAGE_QUEUE_BYTES = 16384, /* MSGMNB */
};

/* As msgget. */
int message_queue_get(struct thread *thread, key_t key, int flags);

/* As msgsnd. */
int message_queue_send(struct thread *thread, int id, uint64_t address, int64_t size, int flags);

/* The arguments of msgrcv that choose a message. */
struct message_choice {
    int64_t type;
    int64_t capacity;
    int flags;
};

/* As msgrcv. */
int message_queue_receive(struct thread *thread, int id, uint64_t address, struct message_choice choice);
