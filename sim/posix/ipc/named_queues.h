/* POSIX message queues; see mq_overview(7). Their names belong to the run. */
#pragma once

#include <mqueue.h>

#include "sim/posix/base/state.h"
#include "sim/posix/file/file.h"

/* Linux's defaults. The largest queue that an ordinary user may ask for is also the one that mq_open makes unasked. */
enum {
    NAMED_QUEUE_MAX_QUEUES = 256,
    NAMED_QUEUE_MAX_MESSAGES = 10,
    NAMED_QUEUE_MAX_SIZE = 8192,
    NAMED_QUEUE_PRIORITIES = 32768,
    NOTICE_COOKIE_SIZE = 32,
};

/* How a process wants to be told that a message has come to an empty queue. */
struct queue_notice {
    int method;                /* SIGEV_NONE, SIGEV_SIGNAL or SIGEV_THREAD. */
    struct signal_info signal; /* For SIGEV_SIGNAL: the number and the value. */

    /* For SIGEV_THREAD, whose thread the C library starts when it reads its cookie from its socket. */
    struct file *socket;
    uint8_t cookie[NOTICE_COOKIE_SIZE];
    void (*post)(struct queue_notice *notice, bool has_message); /* Without a message, the request is withdrawn. */
};

/* As mq_open, for a name without its slash. `attributes` may be null. Returns the descriptor. */
int named_queue_open(struct thread *thread, const char *name, int flags, mode_t mode, const struct mq_attr *attributes);
int named_queue_unlink(struct thread *thread, const char *name);

/* ---- Each of these gives -EBADF if the file is no queue. A deadline is on clock_uptime, or is TIME_NEVER. ---- */

int named_queue_send(struct thread *thread, struct file *file, uint64_t address, uint64_t size, uint32_t priority,
                     uint64_t deadline);
int named_queue_receive(struct thread *thread, struct file *file, uint64_t address, uint64_t capacity, int *priority,
                        uint64_t deadline);
int named_queue_attributes(struct file *file, struct mq_attr *attributes);

/* As mq_notify. A null notice withdraws the process's own. */
int named_queue_notify(struct thread *thread, struct file *file, const struct queue_notice *notice);

void named_queues_free(struct kernel *kernel);
